// An editor over a draft. A rerun never writes to a text that the user has changed.

import { button, element, number } from "./dom.js"
import { draftOf } from "./draft.js"
import { Field, MAX_EDITABLE } from "./field.js"
import { Gutter } from "./gutter.js"
import { jsonPlaces } from "./json_places.js"
import { markStale } from "./live.js"
import { MessagesView } from "./messages_view.js"
import * as store from "./store.js"

const MAX_LOADED = 100_000 // Characters. Laying out more, unasked, would hold up the tokens.
const QUICK_UPLOAD_MS = 100 // Painting the wait for a quicker one would only delay its tokens.
export const editors = new Map()
let lastChanged = null

export function editorOf(key) {
  if (!editors.has(key)) editors.set(key, new Editor(key))
  return editors.get(key)
}

function historyStep({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo"
  return key.toLowerCase() === "y" ? "redo" : null
}

// Undo also works from a button, where the focus is after an upload or an example.
addEventListener("keydown", event => {
  const [target, ...outer] = /** @type {HTMLElement[]} */ (event.composedPath())
  const own = [...editors.values()].find(editor => outer.includes(editor.root))
  const editor = own ?? (target.matches?.("textarea, input:not([type=file])") ? null : lastChanged)
  const step = historyStep(event)
  if (!step || !editor?.root.isConnected) return
  event.preventDefault()
  editor.travel(step)
})

class Editor {
  root = element("div", "editor")
  bar = element("div", "bar")
  status = element("div", "notice")
  box = element("div", "box")
  field = new Field((start, end, inserted, isTyping) => this.splice(start, end, inserted, isTyping))
  gutter = new Gutter(this.field.area)
  problem = ""
  options = {}

  constructor(key) {
    const { area } = this.field
    this.draft = draftOf(key)
    this.messages = new MessagesView(this.draft, (...splice) => this.splice(...splice))
    this.view = store.load(`view/editor-${key}`) ?? "Text"
    this.box.append(area, this.gutter.numbers, this.gutter.marks, this.gutter.mirror)
    this.root.append(this.bar, this.box, this.messages.root, this.status)
    this.root.addEventListener("focusout", () => this.draft.send())
    this.root.addEventListener(
      "dragover",
      event => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    )
    this.root.addEventListener("drop", event => this.dropped(event))
    this.root.addEventListener("beforeinput", event => this.fromMenu(event))
    area.addEventListener("ti-replaced", () => this.drawControls())
    for (const type of ["click", "keyup"]) area.addEventListener(type, () => this.caretMoved())
    addEventListener("ti-token-chosen", (/** @type {CustomEvent} */ event) => this.reveal(event.detail))
    addEventListener("ti-kept", () => this.drawControls())
  }

  show(parent, options, askForJson) {
    const { area } = this.field
    const isFirst = !this.options.key
    this.options = options
    if (this.root.parentNode !== parent) parent.append(this.root)
    Object.assign(area, { ariaLabel: options.label, placeholder: options.label })
    this.root.style.setProperty("--height", options.height)
    this.root.classList.toggle("numbered", options.numbered)
    const followsExample = !this.draft.isOwn && options.example !== null && options.example !== this.draft.text
    if (followsExample) this.draft.text = options.example
    if (isFirst || followsExample) this.drawText()
    if (options.offer && options.offer.id !== this.draft.offer) {
      this.draft.offer = options.offer.id
      this.splice(0, this.draft.text.length, options.offer.text)
      this.drawText()
    }
    const unwrapping = options.isWrapped ? askForJson : null
    if (this.showsMessages && !this.messages.turns) this.messages.draw(unwrapping)
    this.messages.unwrapping = unwrapping
    this.drawControls()
  }

  get showsMessages() {
    return this.options.hasBar && this.view === "Messages"
  }

  splice(start, end, inserted, isTyping = false) {
    this.draft.splice(start, end, inserted, isTyping)
    this.changed()
  }

  changed() {
    lastChanged = this
    this.problem = ""
    this.draft.changed()
    this.drawControls()
  }

  /** @param {"undo" | "redo"} step */
  travel(step) {
    const caret = this.options.readOnly || this.isUploading ? null : this.draft[step]()
    if (caret === null) return
    const areas = () => [...this.root.querySelectorAll("textarea")]
    const focused = areas().findIndex(area => area.matches(":focus"))
    this.changed()
    this.drawText(caret, this.field.isHeld ? MAX_LOADED : MAX_EDITABLE)
    areas()[focused]?.focus()
  }

  fromMenu(event) {
    const step = { historyUndo: "undo", historyRedo: "redo" }[event.inputType]
    if (!step) return
    event.preventDefault()
    this.travel(step)
  }

  async upload(file) {
    lastChanged = this
    this.isUploading = this.field.area.readOnly = true
    const showingWait = setTimeout(() => {
      markStale()
      this.drawControls()
    }, QUICK_UPLOAD_MS)
    const problem = await this.draft.upload(file)
    clearTimeout(showingWait)
    this.isUploading = false
    this.problem = problem && `${file.name} was not loaded. ${problem}`
    if (problem) this.drawControls()
    else this.drawText()
  }

  dropped(event) {
    if (!event.dataTransfer.files.length || this.options.readOnly) return
    event.preventDefault()
    this.upload(event.dataTransfer.files[0])
  }

  choose(view) {
    this.view = view
    store.save(`view/editor-${this.draft.key}`, view)
    this.drawText()
  }

  clear() {
    this.splice(0, this.draft.text.length, "")
    this.drawText()
    this.field.area.focus()
  }

  drawText(caret = null, limit = MAX_LOADED) {
    this.box.hidden = this.showsMessages
    this.messages.root.hidden = !this.showsMessages
    if (this.showsMessages) this.messages.draw()
    else this.field.show(this.draft.text, caret, limit)
    this.drawControls()
  }

  drawControls() {
    const { field, draft, options } = this
    field.area.readOnly = Boolean(options.readOnly || field.isHeld || this.isUploading)
    field.area.classList.toggle("locked", field.area.readOnly)
    const errorAt = this.errorPlace()
    this.gutter.errorAt = errorAt === null ? null : field.projection.shownPlace(errorAt)
    if (options.numbered) this.gutter.update()
    // Drawn again only when it would differ, so that a button keeps the focus, and a click under way lands.
    const state = [this.view, draft.done.length > 0, draft.undone.length > 0, options.hasBar, errorAt]
    state.push(this.problem, field.isHeld && draft.text.length, draft.isKept, draft.wasLost)
    if (String(state) === this.drawn) return
    this.drawn = String(state)
    if (options.hasBar) this.drawBar()
    this.status.replaceChildren(...this.notices(errorAt))
  }

  drawBar() {
    if (!this.buttons) {
      const views = ["Text", "Messages"].map(view => button(view, "", () => this.choose(view)))
      const [undo, redo] = [
        button("Undo", "", () => this.travel("undo")),
        button("Redo", "", () => this.travel("redo")),
      ]
      this.buttons = { views, undo, redo }
      this.bar.append(
        ...views,
        element("span"),
        undo,
        redo,
        button("Clear", "", () => this.clear()),
      )
    }
    for (const view of this.buttons.views) view.ariaPressed = String(view.textContent === this.view)
    this.buttons.undo.disabled = !this.draft.done.length
    this.buttons.redo.disabled = !this.draft.undone.length
  }

  *notices(errorAt) {
    const { draft, field } = this
    if (this.problem) yield Object.assign(element("p", "ti-error", this.problem), { role: "alert" })
    if (draft.wasLost)
      yield element("p", "ti-error", "Your last input was too large for this tab to keep. Give it again.")
    if (!draft.isKept) yield element("p", "", "This is too large for the tab to keep, so a reload would lose it.")
    if (errorAt !== null) yield button("Go to the error", "", () => field.select(errorAt, errorAt + 1))
    if (field.isHeld && !this.showsMessages) {
      yield element("p", "", `All ${number(draft.text.length)} characters are counted. The editor shows the start.`)
      if (field.projection.shown.length <= MAX_EDITABLE)
        yield button("Edit", "", () => this.drawText(null, MAX_EDITABLE))
    }
  }

  /** Where in the text the server's error is, if it is still about this text. */
  errorPlace() {
    const { error, revision } = this.options
    const { text } = this.draft
    if (!error || revision !== this.draft.revision || this.field.isHeld || this.showsMessages) return null
    if (!error.line) return jsonPlaces(text).find(place => error.message.startsWith(`${place.path}: `))?.start ?? null
    const lineEnds = /\r\n?|\n/g
    for (let line = 1; line < error.line; line++) lineEnds.exec(text)
    const start = lineEnds.lastIndex
    return start + [...text.slice(start, start + 2 * error.column)].slice(0, error.column - 1).join("").length
  }

  caretMoved() {
    if (this.options.link !== "json") return
    const caret = this.field.selection.start
    const around = jsonPlaces(this.draft.text).filter(place => place.start <= caret && caret <= place.end)
    dispatchEvent(new CustomEvent("ti-field-chosen", { detail: around.map(place => place.path).reverse() }))
  }

  /** Select a token's field in the JSON, or the code in the template that wrote it. */
  reveal({ path, code }) {
    const { link } = this.options
    if (!this.root.isConnected || !link) return
    const place = link === "template" ? code : jsonPlaces(this.draft.text).find(place => place.path === path)
    if (place) this.field.select(place.start, place.end)
    else this.field.area.selectionEnd = this.field.area.selectionStart
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  editorOf(data.key).show(parentElement, data, () => setTriggerValue("unwrap", true))
}
