// A text area that reports as you type. A rerun never writes to it, so the caret and the undo history stay.

import { element } from "./dom.js"
import { jsonPlaces } from "./json_places.js"
import { editors, markStale } from "./live.js"
import { Sender } from "./sender.js"

const PAUSE_MS = 150
const LONG_BASE64 = /(?<=;base64,|"data":\s{0,2}")[A-Za-z0-9+/=_-]{300}[A-Za-z0-9+/=_-]*/g
const FOLD = /‹base64 #(\d+), [\d.,]+ KB›/g
const SLOW_TO_INSERT = 50_000

export class Editor extends Sender {
  constructor() {
    super()
    this.area = Object.assign(element("textarea"), { spellcheck: false, autocapitalize: "off", dir: "ltr" })
    this.folds = []
    this.area.addEventListener("input", () => this.edited())
    this.area.addEventListener("blur", () => this.send())
    this.area.addEventListener("paste", event => this.pasted(event))
    this.area.addEventListener(
      "dragover",
      event => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    )
    this.area.addEventListener("drop", event => this.dropped(event))
    for (const type of ["copy", "cut"]) this.area.addEventListener(type, event => this.copied(event))
    for (const type of ["click", "keyup"]) this.area.addEventListener(type, () => this.caretMoved())
    window.addEventListener("ti-token-chosen", (/** @type {CustomEvent} */ event) => this.reveal(event.detail))
  }

  show(parent, data, setStateValue) {
    this.options = data
    this.rerun = revision => this.area.isConnected && setStateValue("revision", revision)
    if (this.area.parentNode !== parent) parent.append(this.area)
    Object.assign(this.area, { ariaLabel: data.label, placeholder: data.placeholder, readOnly: data.readOnly })
    this.area.style.setProperty("--height", data.height)
    const isForgotten = this.token !== null && this.token !== data.token // The server has restarted.
    if (isForgotten ? this.isPartial : data.version > this.version) {
      this.area.value = this.folded(data.text)
      this.area.scrollTop = 0
      this.isPartial = data.readOnly
    }
    if (isForgotten || data.version > this.version) this.startFrom(data.token, data.version)
    if (isForgotten) this.edited()
    else if (this.parent !== parent && this.isAhead()) this.queue.then(() => this.rerun(this.sent)) // The page has changed.
    this.parent = parent
    markStale()
  }

  isAhead() {
    return this.area.isConnected && this.revision > this.answered
  }

  edited() {
    this.revision++
    markStale()
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.send(), PAUSE_MS)
  }

  send() {
    if (this.sent === this.revision) return
    performance.mark("ti-sent")
    this.sendText(this.unfolded(this.area.value))
  }

  upload(file, name = file.name) {
    this.send()
    this.sendFile(name, file, this.options.maxBytes)
    markStale()
  }

  dropped(event) {
    if (!event.dataTransfer.files.length) return
    event.preventDefault()
    this.upload(event.dataTransfer.files[0])
  }

  folded(text) {
    return text.replace(
      LONG_BASE64,
      data => `‹base64 #${this.folds.push(data)}, ${(data.length / 1000).toFixed(1)} KB›`,
    )
  }

  unfolded(text) {
    return this.folds.length ? text.replace(FOLD, (fold, index) => this.folds[index - 1] ?? fold) : text
  }

  pasted(event) {
    const { area } = this
    if (area.readOnly) return
    const text = event.clipboardData.getData("text/plain")
    const short = this.folded(text)
    if (short.length > this.options.maxLength) {
      // Too long to edit: the server holds it like an upload, and sends back its start.
      event.preventDefault()
      const whole = area.value.slice(0, area.selectionStart) + text + area.value.slice(area.selectionEnd)
      this.upload(new Blob([this.unfolded(whole)]), "The pasted text")
    } else if (short !== text) {
      event.preventDefault()
      // Only this command keeps the undo history, but it takes seconds over thousands of lines.
      if (short.length < SLOW_TO_INSERT && document.execCommand("insertText", false, short)) return
      area.setRangeText(short, area.selectionStart, area.selectionEnd, "end")
      this.edited()
    }
  }

  copied(event) {
    const chosen = this.area.value.slice(this.area.selectionStart, this.area.selectionEnd)
    const whole = this.unfolded(chosen)
    if (whole === chosen) return
    event.preventDefault()
    event.clipboardData.setData("text/plain", whole)
    if (event.type === "cut") document.execCommand("delete")
  }

  caretMoved() {
    if (this.options.link !== "json") return
    const caret = this.area.selectionStart
    const around = jsonPlaces(this.area.value).filter(place => place.start <= caret && caret <= place.end)
    window.dispatchEvent(new CustomEvent("ti-field-chosen", { detail: around.map(place => place.path).reverse() }))
  }

  // Select a token's field in the JSON or, if the template wrote it, the next place where the template has its text.
  reveal({ path, text }) {
    const { area } = this
    if (!area.isConnected || this.options.link !== (path ? "json" : "template")) return
    let place = path && jsonPlaces(area.value).find(place => place.path === path)
    if (!path) {
      const word = text.trim() || "\\n"
      const start = [area.selectionEnd, 0].map(from => area.value.indexOf(word, from)).find(index => index >= 0)
      place = start === undefined ? null : { start, end: start + word.length }
    }
    if (!place) return
    area.blur()
    area.setSelectionRange(place.start, place.start) // Focusing scrolls to the caret.
    area.focus()
    area.setSelectionRange(place.start, place.end)
  }
}

export default function ({ parentElement, data, setStateValue }) {
  if (!editors.has(data.key)) editors.set(data.key, new Editor())
  editors.get(data.key).show(parentElement, data, setStateValue)
}
