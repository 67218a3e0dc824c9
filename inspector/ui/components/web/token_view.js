// The prompt, token by token.

import { Breakdown, kindName } from "./breakdown.js"
import { appendVisible, characterEnds, Widths } from "./characters.js"
import { element, number } from "./dom.js"
import { Finder } from "./finder.js"
import { isWithin } from "./json_places.js"
import { previewers } from "./live.js"
import * as store from "./store.js"
import { firstAbove, readHeader, Tokens } from "./tokens.js"
import { VirtualList } from "./virtual_list.js"
import { wrap } from "./wrapping.js"

const PALETTE_SIZE = 6
const JOINED_SCRIPTS = /[\u0590-\u0dff]/ // Hebrew to Sinhala. A label would break their words apart.

class TokenView {
  colour = "token"
  ids = false
  spaces = false
  current = -1 // The token that the keyboard is on.
  /** @type {Set<number> | null} The segments that are lit up. */
  lit = null
  /** @type {string | null} The prompt, once it has been searched. */
  text = null

  constructor(root) {
    this.root = root
    this.viewport = root.querySelector(".prompt")
    this.status = root.querySelector(".status")
    this.list = new VirtualList(this.viewport, row => this.drawRow(row))
    this.breakdown = new Breakdown(root.querySelector(".breakdown"), (members, scroll) => this.light(members, scroll))
    this.search = root.querySelector("[name=find]")
    root.addEventListener("change", ({ target }) => target === this.search || this.chooseOptions())
    root.addEventListener("submit", event => event.preventDefault())
    this.search.addEventListener("input", () => this.find())
    this.search.addEventListener("keydown", event => event.key === "Enter" && this.findNext(event.shiftKey ? -1 : 1))
    for (const button of root.querySelectorAll("[data-copy]")) button.addEventListener("click", () => this.copy(button))
    const tokenAt = event => Number(event.target.closest("[data-token]")?.dataset.token ?? -1)
    // Not `pointerover`, which also fires when the keys bring another token under a mouse at rest.
    this.viewport.addEventListener("pointermove", event => tokenAt(event) >= 0 && this.describe(tokenAt(event)))
    this.viewport.addEventListener("click", event => this.clicked(event, tokenAt(event)))
    this.viewport.addEventListener("keydown", event => this.pressed(event))
    new ResizeObserver(() => (this.viewport.clientWidth === this.width ? this.list.draw() : this.layOut())).observe(
      this.viewport,
    )
    document.fonts.load(getComputedStyle(this.viewport).font || "1em monospace").then(() => this.fontLoaded())
    this.onField = event => this.showField(event.detail)
    window.addEventListener("ti-field-chosen", this.onField)
  }

  show(packed) {
    const header = readHeader(packed)
    if (header.id === this.tokens?.header.id || header.revision < this.tokens?.header.revision) return
    if (!this.tokens) this.restoreOptions(header)
    this.tokens = new Tokens(packed, header)
    this.root.dataset.size = header.look.size
    this.root.style.setProperty("--height", header.look.height)
    Object.assign(this, { current: -1, lit: null, rows: null, text: null, found: null })
    this.status.textContent = "Hover over a token, or use the arrow keys, for its id, bytes and source."
    this.root.querySelector(".breakdown").hidden = !header.groups
    if (header.groups) this.breakdown.show(this.tokens)
    this.layOut()
    if (this.search.value) this.find(false)
    this.root.dataset.total = header.total
  }

  /** The user's choices are kept by the view's name, so that they outlast an error, a page change and a reload. */
  restoreOptions({ name, look }) {
    this.storeKey = `view/${name}`
    const options = { ids: look.ids, spaces: look.spaces, ...store.loadObject(this.storeKey) }
    for (const input of this.root.querySelectorAll("[type=radio], [type=checkbox]")) {
      if (input.name in options) input.checked = [true, input.value].includes(options[input.name])
    }
    this.readOptions()
  }

  readOptions() {
    const chosen = name => this.root.querySelector(`[name=${name}]:checked`)
    const [ids, spaces, size] = ["ids", "spaces", "size"].map(name => Boolean(chosen(name)))
    const [colour, by] = ["colour", "by"].map(name => chosen(name)?.value)
    Object.assign(this, { colour, ids, spaces })
    Object.assign(this.breakdown, { by, bySize: size })
    return { colour, ids, spaces, by, size }
  }

  chooseOptions() {
    const { by, bySize } = this.breakdown
    store.saveObject(this.storeKey, this.readOptions())
    if (by !== this.breakdown.by || bySize !== this.breakdown.bySize) this.breakdown.arrange()
    else this.layOut()
  }

  find(goThere = true) {
    this.text ??= this.tokens.text(0, this.tokens.bytes.length)
    this.finder = new Finder(this.text, this.search.value)
    this.findNext(goThere ? 1 : 0)
  }

  findNext(direction) {
    if (!this.finder) return
    this.found = direction ? this.finder.step(direction) : null
    const { current, starts } = this.finder
    const tally = this.found ? `${number(current + 1)} of ${number(starts.length)}` : `${number(starts.length)} found`
    this.root.querySelector("output").textContent = this.search.value ? tally : ""
    if (this.found) this.goTo(firstAbove(this.tokens.ends, this.found.start))
    else this.list.redraw()
  }

  fontLoaded() {
    const column = this.widths?.column
    this.widths = null
    if (this.measure().column !== column) this.layOut()
  }

  measure() {
    const { fontSize, fontFamily } = getComputedStyle(this.viewport)
    const font = `${fontSize} ${fontFamily}`
    if (this.widths?.font !== font) this.widths = new Widths(font)
    return this.widths
  }

  layOut() {
    this.width = this.viewport.clientWidth
    if (!this.tokens || !this.width) return
    this.viewport.dataset.colour = this.colour
    this.rows = wrap(this.tokens, this.measure(), this.width, this.ids)
    this.list.reset(this.rows.starts.length, parseFloat(getComputedStyle(this.viewport).lineHeight))
  }

  drawRow(index) {
    const { tokens } = this
    const row = element("div", "row")
    const image = this.rows.imageRows.get(index)
    if (image) {
      const chip = row.appendChild(element("span", "chip", `▣ image: ${tokens.header.images[image.path]}`))
      chip.classList.toggle("lit", Boolean(this.lit?.has(image.index)))
      Object.assign(chip.dataset, { kind: "image", segment: image.index })
      return row
    }
    let position = this.rows.starts[index]
    const end = this.rows.starts[index + 1] ?? tokens.bytes.length
    const text = tokens.text(position, end)
    const cuts = text.length === end - position ? null : characterEnds(text, position)
    const whole = offset => {
      while (cuts && offset < end && !cuts.has(offset)) offset++
      return Math.min(offset, end)
    }
    const append = (node, stop) => {
      appendVisible(row.appendChild(node), tokens.text(position, stop), this.spaces)
      position = stop
    }
    let token = firstAbove(tokens.ends, position)
    while (token > 0 && tokens.start(token - 1) === position && tokens.isAddedSpace(token - 1)) token--
    for (; token < tokens.count && tokens.start(token) < end; token++) {
      const start = tokens.start(token)
      if (start > position && whole(start) === start) append(element("span", "gap"), start)
      // Tokens are grouped until they form whole characters.
      const first = token
      const cutsCharacter = () => tokens.start(token + 1) < whole(tokens.ends[token])
      while (token + 1 < tokens.count && (cutsCharacter() || tokens.sharesCharacter(token + 1))) token++
      const cell = this.cell(first, token)
      append(cell, Math.max(position, whole(tokens.ends[token])))
      if (tokens.isAddedSpace(first) && first === token) cell.append(element("span", "added", "▁"))
      if (tokens.ends[token] <= end) this.label(cell, first, token)
    }
    if (position < end) append(element("span", "gap"), end)
    return row
  }

  cell(first, last) {
    const { tokens } = this
    const segment = tokens.segmentOf(first)
    const states = [
      tokens.controls.has(tokens.ids[first]) && "control",
      last > first && "several",
      this.lit?.has(segment.index) && "lit",
      first <= this.current && this.current <= last && "current",
      tokens.start(first) < this.found?.end && tokens.ends[last] > this.found?.start && "found",
      tokens.marks?.subarray(first, last + 1).includes(1) && "differs",
    ]
    // A screen has hundreds of cells, and `classList` and `dataset` would double their cost.
    const cell = element("span", `token c${first % PALETTE_SIZE} ${states.filter(Boolean).join(" ")}`)
    cell.setAttribute("data-token", first)
    cell.setAttribute("data-last", last)
    cell.setAttribute("data-kind", segment.kind)
    return cell
  }

  // Labels are drawn by CSS, so that selecting the prompt copies only the prompt.
  label(cell, first, last) {
    if (this.ids) cell.dataset.label = this.tokens.ids.subarray(first, last + 1).join(" ")
    else if (last > first && !JOINED_SCRIPTS.test(cell.textContent)) cell.dataset.label = `×${last - first + 1}`
  }

  describe(token) {
    const { tokens } = this
    const last = Number(this.viewport.querySelector(`[data-token="${token}"]`)?.dataset.last ?? token)
    const all = Array.from({ length: Math.min(last - token + 1, 32) }, (_, index) => token + index)
    const { kind, path } = tokens.segmentOf(token)
    const facts = {
      [last > token ? "tokens" : "token"]:
        `${number(token + 1)}${last > token ? `–${number(last + 1)}` : ""} of ${number(tokens.count)}`,
      [last > token ? "ids" : "id"]: all.map(each => tokens.ids[each]).join(", "),
      from: path ? `${path} (${kindName(kind)})` : kindName(kind),
      bytes: all.map(each => tokens.hex(each)).join(" | "),
    }
    this.status.replaceChildren(
      ...Object.entries(facts).flatMap(([name, value]) => [`${name} `, element("b", "", value), " "]),
    )
    if (tokens.controls.has(tokens.ids[token])) this.status.append("control token")
  }

  clicked(event, token) {
    const chip = event.target.closest(".chip")
    if (chip && this.tokens.header.groups) this.breakdown.chooseSegment(this.tokens.segments[chip.dataset.segment])
    const isSelecting = !document.getSelection().isCollapsed || String(document.getSelection()).length > 0
    if (token >= 0 && !isSelecting) this.choose(token)
  }

  choose(token) {
    const { tokens } = this
    const segment = tokens.segmentOf(token)
    this.current = token
    if (tokens.header.groups) this.breakdown.chooseSegment(segment)
    else this.list.redraw()
    this.describe(token)
    const detail = { path: segment.path, code: this.codeOf(token) }
    window.dispatchEvent(new CustomEvent("ti-token-chosen", { detail }))
  }

  /** Where the template has this token's text, if the server has worked that out. */
  codeOf(token) {
    const [start, end] = this.tokens.header.code?.[token] ?? []
    return end ? { start, end } : null
  }

  pressed(event) {
    if (event.key === "Enter" && this.current >= 0) return this.choose(this.current)
    if (event.key === "Escape") return this.tokens.header.groups ? this.breakdown.choose(-1) : undefined
    const target = this.tokens.count ? this.targetOf(event.key) : undefined
    if (target === undefined) return
    event.preventDefault()
    this.goTo(target)
  }

  /** A key moves on from the current token or, if that has been scrolled away, starts at the first one in sight. */
  targetOf(key) {
    const { tokens, current, rows } = this
    const { first, last } = this.list.inSight()
    const row = current < 0 ? -1 : this.rowOf(tokens.start(current))
    const firstOf = index => firstAbove(tokens.ends, rows.starts[Math.max(0, index)] ?? tokens.bytes.length)
    const up = count => Math.min(current - 1, firstOf(row - count))
    const down = count => Math.max(current + 1, firstOf(row + count))
    const page = Math.max(1, last - first)
    const moves = {
      ArrowLeft: current - 1,
      ArrowRight: current + 1,
      ArrowUp: up(1),
      ArrowDown: down(1),
      PageUp: up(page),
      PageDown: down(page),
    }
    if (!(key in moves)) return { Home: 0, End: tokens.count - 1 }[key]
    if (first <= row && row <= last) return moves[key]
    return first ? firstOf(first) : 0
  }

  goTo(token) {
    this.current = Math.max(0, Math.min(this.tokens.count - 1, token))
    this.list.redraw()
    this.list.reveal(this.rowOf(this.tokens.start(this.current)))
    this.describe(this.current)
  }

  rowOf(offset) {
    return firstAbove(this.rows.starts, offset) - 1
  }

  light(members, scroll) {
    this.lit = members && new Set(members)
    this.viewport.classList.toggle("has-lit", Boolean(members))
    if (!this.rows) return
    this.list.redraw()
    if (!members || !scroll) return
    const segment = this.tokens.segments[members[0]]
    const imageRow = [...this.rows.imageRows].find(([, image]) => image === segment)
    this.list.reveal(imageRow?.[0] ?? this.rowOf(segment.start))
  }

  // Light up the field that the caret is in. `paths` go from the innermost outwards.
  showField(paths) {
    const within = path => this.tokens.segments.filter(segment => segment.path && isWithin(segment.path, path))
    const found = paths
      .filter(Boolean)
      .map(within)
      .find(segments => segments.length)
    this.light(found?.map(segment => segment.index) ?? null, true)
  }

  async copy(button) {
    const { tokens } = this
    const text = button.dataset.copy === "ids" ? `[${tokens.ids.join(", ")}]` : tokens.text(0, tokens.bytes.length)
    try {
      await navigator.clipboard.writeText(text)
      this.status.textContent = `Copied the ${button.dataset.copy}.`
    } catch {
      this.status.textContent = "The browser does not allow copying here. Use the Export tab."
    }
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".view")
  root.view ??= new TokenView(root)
  root.view.show(data)
  if (root.view.tokens.header.figures) previewers.set("view", packed => root.view.show(packed))
  return () => root.isConnected || window.removeEventListener("ti-field-chosen", root.view.onField)
}
