// What every component needs. User text only ever enters the page through `textContent`.

function element(tag, className, text) {
  const node = document.createElement(tag)
  if (className) node.className = className
  if (text !== undefined) node.textContent = text
  return node
}

const number = value => value.toLocaleString("en-US")

// A hidden tab paints nothing, so do not wait for it.
const afterPaint = then => (document.hidden ? then() : requestAnimationFrame(() => setTimeout(then)))

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true })

// The JSON at the start of what ../payload.py packs.
function readHeader(packed) {
  const length = new DataView(packed.buffer, packed.byteOffset).getUint32(0, true)
  return { ...JSON.parse(utf8.decode(packed.subarray(4, 4 + length))), offset: 4 + length }
}

// Editors outlive reruns and page changes here, by key.
const editors = (window.tokenInspectorEditors ??= new Map())

// What draws the reply to an edit, ahead of the rerun.
const previewers = (window.tokenInspectorPreviewers ??= new Map())

// Results are dimmed from the first keystroke until they belong to the last one.
function markStale() {
  const ahead = [...editors.values()].filter(editor => editor.isAhead())
  const { classList } = document.documentElement
  classList.toggle("ti-stale", ahead.length > 0)
  classList.toggle("ti-previewed", ahead.length > 0 && ahead.every(editor => editor.previewed === editor.revision))
}
