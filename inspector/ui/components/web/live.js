// What the components of a page share while the user types.

/** The server's session. Its token changes when the server has forgotten this tab. */
export const server = { token: "", maxBytes: 0, rerun: () => {} }

/** A request to one of ../../visitor/routes.py. */
export function post(route, body, headers = {}) {
  return fetch(`_inspector/${route}`, { method: "POST", body, headers: { ...headers, "X-Visitor": server.token } })
}

/**
 * Drafts outlive reruns and page changes here, by key.
 * @type {Map<string, import("./draft.js").Draft>}
 */
export const drafts = new Map()

/**
 * What draws the reply to an edit, ahead of the rerun.
 * @type {Map<string, (packed: Uint8Array) => void>}
 */
export const previewers = new Map()

/** Resolves when the server has every edit. */
export const allSent = () => Promise.all([...drafts.values()].map(draft => draft.send()))

/** Results are dimmed from the first keystroke until they belong to the last one. */
export function markStale() {
  const ahead = [...drafts.values()].filter(draft => draft.revision > draft.answered)
  const isPreviewed = ahead.every(draft => draft.previewed === draft.revision)
  document.documentElement.classList.toggle("ti-stale", ahead.length > 0)
  document.documentElement.classList.toggle("ti-previewed", ahead.length > 0 && isPreviewed)
}
