// What the components of a page share while the user types.

/**
 * Editors outlive reruns and page changes here, by key.
 * @type {Map<string, import("./editor.js").Editor>}
 */
export const editors = new Map()

/**
 * What draws the reply to an edit, ahead of the rerun.
 * @type {Map<string, (packed: Uint8Array) => void>}
 */
export const previewers = new Map()

/** Results are dimmed from the first keystroke until they belong to the last one. */
export function markStale() {
  const ahead = [...editors.values()].filter(editor => editor.isAhead())
  const isPreviewed = ahead.every(editor => editor.previewed === editor.revision)
  document.documentElement.classList.toggle("ti-stale", ahead.length > 0)
  document.documentElement.classList.toggle("ti-previewed", ahead.length > 0 && isPreviewed)
}
