// The dashboard's only way to the workspace.

export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export async function request(path, parameters) {
  const reply = await fetch(withQuery(path, parameters)).catch(() => {
    throw new Error("The server does not answer.", { cause: "Start it again with `researchwiki serve`." });
  });
  if (reply.ok) return reply;
  const { detail, hint } = await reply.json().catch(() => ({ detail: reply.statusText }));
  throw new Error(detail, { cause: hint });
}

export async function get(path, parameters) {
  return (await request(path, parameters)).json();
}

export function item(route, id) {
  return `/${route}/${encodeURIComponent(id)}`;
}

/** Every item of a list that the server gives in pages. */
export async function getAll(path, items = []) {
  const page = await get(path, { limit: 200, offset: items.length });
  const all = [...items, ...page.items];
  return page.items.length && all.length < page.total ? getAll(path, all) : all;
}
