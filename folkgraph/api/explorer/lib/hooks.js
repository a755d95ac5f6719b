// Loading and acting, with the states that a page must show meanwhile.

import { graphql } from "./api.js";
import { useEffect, useLayoutEffect, useState } from "./html.js";

const CHANGED = "folkgraph-changed";

/** Have everything on the page load again. */
export const reloadAll = () => dispatchEvent(new Event(CHANGED));

/** Runs `load` whenever `key` changes. The last answer stays while the next is on its way. */
export function useLoad(load, key = "") {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState({});
  const reload = () => setAttempt((count) => count + 1);
  useListener(CHANGED, reload);
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setAnswer({ key, data }),
      (error) => wanted && setAnswer({ key, error }),
    );
    return () => (wanted = false);
  }, [key, attempt]);
  return { ...answer, busy: answer.key !== key, reload };
}

export function useQuery(query, variables = {}) {
  return useLoad(() => graphql(query, variables), query + JSON.stringify(variables));
}

/** Something that the user sets off, and that may fail. */
export function useAction(act) {
  const [state, setState] = useState({});
  async function run(...values) {
    setState({ busy: true });
    try {
      await act(...values);
      setState({ done: true });
    } catch (error) {
      setState({ error });
    }
  }
  return { ...state, run };
}

export function useListener(type, listener) {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

export function useInterval(tick, milliseconds) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || tick(), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
}

/** A form's submit handler that hands over its fields. */
export const submitting = (act) => (event) => {
  event.preventDefault();
  act(Object.fromEntries(new FormData(event.currentTarget)));
};
