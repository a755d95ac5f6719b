// Loading and acting, with the states that a page must show meanwhile.

import { graphql } from "./api.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./html.js";
import { currentRoute } from "./route.js";

const CHANGED = "folkgraph-changed";
const LARGEST_PAGE = 1000;
const ENOUGH_IN_VIEW = 160; // pixels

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

const kept = new Map();
addEventListener(CHANGED, () => kept.clear());

/** The answer to a query that many parts and views need. It is asked once for each graph. */
export function useKept(query) {
  return useLoad(() => {
    const answer = kept.get(query) ?? graphql(query);
    kept.set(query, answer);
    answer.catch(() => kept.delete(query));
    return answer;
  }, query);
}

// For each list that was paged through, the cursors at which its pages start.
const cursors = new Map();
addEventListener(CHANGED, () => cursors.clear());

/**
 * The page of a list that the address's parameter `name` asks for. `list` finds the list in an answer, and
 * the answer gains `pages`. The API pages by cursors, so a page that was not seen yet is reached step by step.
 */
export function usePaged(query, variables, { list, size, name = "page" }) {
  const wanted = Math.max(parseInt(currentRoute().params[name]) || 1, 1);
  const key = query + JSON.stringify(variables);
  async function all(after) {
    const { nodes, pageInfo } = list(await graphql(query, { ...variables, first: LARGEST_PAGE, after }));
    return pageInfo.hasNextPage ? [...nodes, ...(await all(pageInfo.endCursor))] : nodes;
  }
  return useLoad(async () => {
    const starts = cursors.get(key) ?? [undefined];
    cursors.set(key, starts);
    for (let number = Math.min(wanted, starts.length); ; number++) {
      const data = await graphql(query, { ...variables, first: size, after: starts[number - 1] });
      const { totalCount, pageInfo } = list(data) ?? {};
      const more = pageInfo?.hasNextPage;
      if (more) starts[number] = pageInfo.endCursor;
      if (number === wanted || !more)
        return { ...data, pages: { name, number, size, totalCount, more, all } };
    }
  }, `${wanted} ${key}`);
}

/** Scrolls an element into view when `key` changes: on a narrow screen, a tap's result may be far away. */
export function useReveal(key) {
  const element = useRef(null);
  const shown = useRef(key);
  useEffect(() => {
    if (key !== shown.current) reveal(element.current);
    shown.current = key;
  }, [key]);
  return element;
}

export function reveal(element) {
  const top = element?.getBoundingClientRect().top;
  if (top < 0) element.scrollIntoView();
  else if (top > innerHeight - ENOUGH_IN_VIEW) element.scrollIntoView({ block: "nearest" });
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

/** It listens once for all renderings: a listener that is replaced while an event is under way misses it. */
export function useListener(type, listener) {
  const latest = useRef();
  latest.current = listener;
  useLayoutEffect(() => {
    const hear = (event) => latest.current(event);
    addEventListener(type, hear);
    return () => removeEventListener(type, hear);
  }, [type]);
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
