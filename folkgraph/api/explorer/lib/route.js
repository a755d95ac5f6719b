// A view's whole state is in its address: #/view/id?name=value. So any view can be bookmarked or shared.

import { useEffect, useState } from "./html.js";

export function currentRoute() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  const [, view = "", id = ""] = path.split("/");
  return { view, id: decoded(id), params: Object.fromEntries(new URLSearchParams(query)) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => addEventListener("hashchange", () => setRoute(currentRoute())), []);
  return route;
}

export function link(view, id = "", params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  return `#/${view}${id && `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

const isPage = (name) => /(^|\.)page$/.test(name);

/** The present view with some parameters changed. Any change but of a page leads back to the first pages. */
export function varied(changes) {
  const { view, id, params } = currentRoute();
  const same = Object.entries(changes).every(
    ([name, value]) => isPage(name) || (params[name] ?? "") === value,
  );
  const kept = Object.entries(params).filter(([name]) => same || !isPage(name));
  return link(view, id, { ...Object.fromEntries(kept), ...changes });
}

export const go = (address) => location.assign(address);
