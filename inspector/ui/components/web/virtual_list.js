// A scrolling list of equal rows, of which only those on screen exist.

import { element } from "./dom.js"

const MAX_SCROLL_HEIGHT = 8_000_000 // Browsers cap an element's height. Past this, scrolling is scaled.

export class VirtualList {
  count = 0
  rowHeight = 1
  /** @type {Map<number, HTMLElement>} */
  drawn = new Map()

  /**
   * @param {HTMLElement} viewport
   * @param {(index: number) => HTMLElement} drawRow
   */
  constructor(viewport, drawRow) {
    this.viewport = viewport
    this.drawRow = drawRow
    this.spacer = viewport.appendChild(element("div", "spacer"))
    this.rows = this.spacer.appendChild(element("div", "rows"))
    viewport.addEventListener("scroll", () => this.draw(), { passive: true })
  }

  reset(count, rowHeight) {
    this.count = count
    this.rowHeight = rowHeight
    this.spacer.style.height = `${Math.min(count * rowHeight, MAX_SCROLL_HEIGHT)}px`
    this.redraw()
  }

  redraw() {
    this.drawn.clear()
    this.rows.replaceChildren()
    this.draw()
  }

  get scale() {
    const [full, visible] = [this.count * this.rowHeight, this.viewport.clientHeight]
    return full > MAX_SCROLL_HEIGHT ? (full - visible) / (MAX_SCROLL_HEIGHT - visible) : 1
  }

  draw() {
    const { scrollTop, clientHeight } = this.viewport
    const top = scrollTop * this.scale
    const first = Math.max(0, Math.floor(top / this.rowHeight) - 4)
    const last = Math.min(this.count, Math.ceil((top + clientHeight) / this.rowHeight) + 4)
    for (const [index, row] of this.drawn) {
      if (first <= index && index < last) continue
      this.drawn.delete(index)
      row.remove()
    }
    for (let index = last - 1; index >= first; index--) {
      if (this.drawn.has(index)) continue
      this.drawn.set(index, this.rows.insertBefore(this.drawRow(index), this.drawn.get(index + 1) ?? null))
    }
    this.rows.style.top = `${scrollTop - top + first * this.rowHeight}px`
  }

  inSight() {
    const top = this.viewport.scrollTop * this.scale
    const [first, last] = [top, top + this.viewport.clientHeight].map(y => Math.floor(y / this.rowHeight))
    return { first, last }
  }

  reveal(index) {
    const { scrollTop, clientHeight } = this.viewport
    const offset = index * this.rowHeight - scrollTop * this.scale
    if (offset < 0 || offset + this.rowHeight > clientHeight) {
      this.viewport.scrollTop = (index * this.rowHeight - clientHeight / 3) / this.scale
    }
    this.draw()
  }
}
