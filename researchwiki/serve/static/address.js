// The address holds all that decides what is shown, so that reload, Back and a shared link show the same.

import { item, withQuery } from "./api.js";

export const href = (path, parameters) => `#${withQuery(path, parameters)}`;
export const itemHref = (view, id, parameters) => href(item(view, id), parameters);
export const sourceHref = (id, parameters) => itemHref("source", id, parameters);

/** `at` names the evidence that is open. It stands apart from `query`, since a view is not drawn again for it. */
export function currentRoute() {
  const [path, parameters] = (location.hash.slice(1) || "/").split(/\?(.*)/s);
  const [, view = "", id = ""] = path.split("/");
  const { at, ...query } = Object.fromEntries([...new URLSearchParams(parameters)].filter(([, value]) => value));
  return { path, view, id: new URLSearchParams(`id=${id}`).get("id"), query, at };
}

export const changed = (route, parameters) => href(route.path, { ...route.query, offset: null, ...parameters });

/** Keeps something with this entry of the browser's history. */
export function remember(values) {
  history.replaceState({ ...history.state, ...values }, "");
}
