// A text area over a real text. It keeps the line ends and the base64 that it does not show.

import { element } from "./dom.js"
import { Projection } from "./projection.js"

export const MAX_EDITABLE = 1_000_000 // Characters. A text area slows down past this.

export class Field {
  area = Object.assign(element("textarea"), { spellcheck: false, autocapitalize: "off", dir: "ltr" })
  projection = new Projection("")
  text = ""

  /** @param {(start: number, end: number, inserted: string, isTyping: boolean) => void} onSplice */
  constructor(onSplice) {
    this.onSplice = onSplice
    this.area.addEventListener("input", (/** @type {InputEvent} */ event) => this.typed(event))
    this.area.addEventListener("paste", event => this.pasted(event))
    this.area.addEventListener("copy", event => this.copied(event))
    this.area.addEventListener("cut", event => this.copied(event))
  }

  /** Show `text`, with the caret at that place in it. Past `limit` characters, show only its start. */
  show(text, caret = null, limit = Infinity) {
    const { area } = this
    const { scrollTop } = area
    this.text = text
    this.projection = new Projection(text)
    const { shown } = this.projection
    this.isHeld = shown.length > limit
    area.value = this.isHeld ? `${shown.slice(0, 2000)}\n…` : shown
    const place = this.projection.shownPlace(caret ?? 0)
    area.setSelectionRange(place, place)
    area.scrollTop = caret === null ? 0 : scrollTop
  }

  /** Select a range of the real text, and scroll to it. */
  select(start, end) {
    const [from, to] = [start, end].map(place => this.projection.shownPlace(place))
    this.area.blur()
    this.area.setSelectionRange(from, from) // Focusing scrolls to the caret.
    this.area.focus()
    this.area.setSelectionRange(from, to)
  }

  get selection() {
    return this.projection.realRange(this.area.selectionStart, this.area.selectionEnd)
  }

  splice(start, end, inserted, isTyping) {
    this.text = this.text.slice(0, start) + inserted + this.text.slice(end)
    this.onSplice(start, end, inserted, isTyping)
  }

  typed(event) {
    const { start, end, inserted, isStale } = this.projection.follow(this.area.value, this.area.selectionEnd)
    const isKeystroke = end - start <= 2 && inserted.length <= 2
    this.splice(start, end, inserted, isKeystroke || event.isComposing)
    if (isStale) this.show(this.text, start + inserted.length)
  }

  /** Replace the selection, or all of a text that is too long to show. */
  replace(inserted) {
    const { start, end } = this.isHeld ? { start: 0, end: this.text.length } : this.selection
    this.splice(start, end, inserted, false)
    this.show(this.text, start + inserted.length, MAX_EDITABLE)
    this.area.dispatchEvent(new Event("ti-replaced"))
  }

  pasted(event) {
    event.preventDefault()
    const text = event.clipboardData.getData("text/plain")
    if (text && (this.isHeld || !this.area.readOnly)) this.replace(text)
  }

  copied(event) {
    const { start, end } = this.selection
    const isAll = this.area.selectionEnd - this.area.selectionStart === this.area.value.length
    if (start === end || (this.isHeld && !isAll)) return
    event.preventDefault()
    event.clipboardData.setData("text/plain", isAll ? this.text : this.text.slice(start, end))
    if (event.type === "cut" && !this.area.readOnly) this.replace("")
  }
}
