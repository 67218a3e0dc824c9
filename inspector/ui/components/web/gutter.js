// Line numbers beside a text area that wraps, and a mark at an error. Only what is on screen is drawn.

import { element } from "./dom.js"
import { firstAbove } from "./tokens.js"

const MAX_MARKED_LINE = 50_000

export class Gutter {
  numbers = element("div", "numbers")
  marks = element("div", "marks")
  mirror = element("div", "mirror") // Wraps as the text area does, unseen.
  /** @type {Map<string, number>} */
  heights = new Map()
  tops = [0]
  lines = [""]
  /** @type {number | null} */
  errorAt = null

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.area = area
    area.addEventListener("scroll", () => this.draw(), { passive: true })
    new ResizeObserver(() => this.update()).observe(area)
    document.fonts.addEventListener("loadingdone", () => {
      this.heights.clear()
      this.update()
    })
  }

  update() {
    cancelAnimationFrame(this.frame)
    this.frame = requestAnimationFrame(() => this.measure())
  }

  measure() {
    const { area } = this
    if (!area.clientWidth) return
    if (area.clientWidth !== this.width) this.heights.clear()
    this.width = area.clientWidth
    for (const layer of [this.mirror, this.marks]) layer.style.width = `${this.width}px`
    const { lineHeight, fontSize } = getComputedStyle(area)
    // No character, not even a tab, is wider than three times the font's size.
    const surelyFits = (this.width - 80) / (3 * parseFloat(fontSize))
    const fitsIfPlain = surelyFits * 4.5
    const mayWrap = line => line.length > fitsIfPlain || (line.length > surelyFits && /[^ -~]/.test(line))
    this.lines = area.value.split("\n")
    const long = new Set(this.lines.filter(mayWrap))
    const unmeasured = [...long].filter(line => !this.heights.has(line))
    const copies = unmeasured.map(line => this.mirror.appendChild(element("div", "", line)))
    for (const [index, copy] of copies.entries())
      this.heights.set(unmeasured[index], copy.getBoundingClientRect().height)
    this.mirror.replaceChildren()
    for (const line of this.heights.keys()) if (!long.has(line)) this.heights.delete(line)
    this.tops = [0]
    for (const line of this.lines) this.tops.push(this.tops.at(-1) + (this.heights.get(line) ?? parseFloat(lineHeight)))
    this.draw()
  }

  draw() {
    const { scrollTop, clientHeight } = this.area
    const error = this.errorPlace()
    const place = (node, line) => {
      node.style.top = `${this.tops[line] - scrollTop}px`
      return node
    }
    const labels = []
    let line = Math.max(0, firstAbove(this.tops, scrollTop) - 2)
    for (; line < this.lines.length && this.tops[line] < scrollTop + clientHeight; line++) {
      labels.push(place(element("span", line === error?.line ? "wrong" : "", String(line + 1)), line))
    }
    this.numbers.replaceChildren(...labels)
    this.marks.replaceChildren(...(error ? [place(this.markedCopy(error), error.line)] : []))
  }

  errorPlace() {
    let column = this.errorAt
    if (column === null) return null
    let line = 0
    while (line < this.lines.length - 1 && column > this.lines[line].length) column -= this.lines[line++].length + 1
    return { line, column }
  }

  /** An unseen copy of the line puts the mark where the text area has that character. */
  markedCopy({ line, column }) {
    const text = this.lines[line]
    const copy = element("div")
    if (text.length > MAX_MARKED_LINE) return copy
    copy.append(text.slice(0, column), element("mark", "", text[column] ?? " "), text.slice(column + 1))
    return copy
  }
}
