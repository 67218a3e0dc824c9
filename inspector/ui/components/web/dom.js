// Small helpers for drawing. User text only ever enters the page through `textContent`.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function element(tag, className = "", text = "") {
  const node = document.createElement(tag)
  if (className) node.className = className
  if (text) node.textContent = text
  return node
}

/** @param {number} value */
export const number = value => value.toLocaleString("en-US")

/** A hidden tab paints nothing, so do not wait for it. */
export const afterPaint = then => (document.hidden ? then() : requestAnimationFrame(() => setTimeout(then)))

export function button(text, label, onClick) {
  const node = Object.assign(element("button", "", text), { type: "button", title: label, onclick: onClick })
  if (label) node.ariaLabel = label
  return node
}
