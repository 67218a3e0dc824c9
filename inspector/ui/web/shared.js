// What every component needs. User text only ever enters the page through `textContent`.

function element(tag, className, text) {
  const node = document.createElement(tag)
  if (className) node.className = className
  if (text !== undefined) node.textContent = text
  return node
}

const number = value => value.toLocaleString("en-US")

// Editors outlive reruns and page changes here, by key.
const editors = (window.tokenInspectorEditors ??= new Map())

// Results are dimmed from the first keystroke until the server has answered the last one.
function markStale() {
  const behind = [...editors.values()].some(editor => editor.isAhead())
  document.documentElement.classList.toggle("ti-stale", behind)
}
