// Where the tokens go: a bar by kind, and a table that is linked to the tokens.

import { appendVisible } from "./characters.js"
import { element, number } from "./dom.js"
import { VirtualList } from "./virtual_list.js"

const BREAKDOWN_ROW = 26
export const kindName = kind => kind.replaceAll("_", " ")
export const percent = share => (share > 0 && share < 0.001 ? "<0.1%" : `${(share * 100).toFixed(1)}%`)

export class Breakdown {
  by = "message"
  bySize = false
  chosen = -1

  constructor(root, onChoose) {
    this.root = root
    this.onChoose = onChoose
    this.table = root.querySelector(".table")
    this.list = new VirtualList(this.table, index => this.drawRow(index))
    this.table.addEventListener("click", event => {
      const index = Number(event.target.closest(".entry")?.dataset.index ?? -1)
      this.choose(index === this.chosen ? -1 : index)
    })
    this.table.addEventListener("keydown", event => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
      if (event.key === "Escape") this.choose(-1)
      if (!step) return
      event.preventDefault()
      this.choose(Math.max(0, Math.min(this.groups.length - 1, this.chosen + step)))
    })
    new ResizeObserver(() => this.list.draw()).observe(this.table)
  }

  show(tokens) {
    this.tokens = tokens
    const kinds = tokens.header.groups.kind.filter(([, , count]) => count)
    const paint =
      className =>
      ([label, kind, count]) => {
        const text = `${kindName(label)} ${number(count)}`
        const part = element("span", className, className === "key" ? text : "")
        Object.assign(part, { title: text }).dataset.kind = kind
        if (className === "slice") part.style.flexGrow = count
        return part
      }
    this.root.querySelector(".stack").replaceChildren(...kinds.map(paint("slice")))
    this.root.querySelector(".legend").replaceChildren(...kinds.map(paint("key")))
    this.arrange()
  }

  arrange() {
    this.chosen = -1
    const { groups } = this.tokens.header
    const { segments } = this.tokens
    const rows =
      groups[this.by] ?? segments.map(({ path, kind, tokens, index }) => [path ?? kind, kind, tokens, [index]])
    this.groups = rows.map(([label, kind, tokens, members]) => ({ label, kind, tokens, members }))
    if (this.bySize) this.groups.sort((a, b) => b.tokens - a.tokens)
    this.largest = this.groups.reduce((most, group) => Math.max(most, group.tokens), 1)
    this.table.dataset.empty = this.groups.length ? "" : `No ${this.by}s in this prompt.`
    this.list.reset(this.groups.length, BREAKDOWN_ROW)
    this.onChoose(null)
  }

  choose(index, scrollTokens = true) {
    this.chosen = index
    this.list.redraw()
    if (index >= 0) this.list.reveal(index)
    this.table.setAttribute("aria-activedescendant", index >= 0 ? `entry-${index}` : "")
    this.onChoose(this.groups[index]?.members ?? null, scrollTokens)
  }

  chooseSegment(segment) {
    this.choose(
      this.groups.findIndex(group => group.members.includes(segment.index)),
      false,
    )
  }

  drawRow(index) {
    const { tokens } = this
    const group = this.groups[index]
    const row = Object.assign(element("div", "entry"), { id: `entry-${index}`, role: "option" })
    Object.assign(row.dataset, { index, kind: group.kind })
    row.ariaSelected = String(index === this.chosen)
    const segment = tokens.segments[group.members[0]]
    const preview = element("span", "preview")
    if (this.by === "kind" || (group.members.length > 1 && !segment.path)) {
      preview.append(`${number(group.members.length)} segment${group.members.length > 1 ? "s" : ""}`)
    } else {
      appendVisible(preview, tokens.header.images[segment.path] ?? tokens.preview(segment.start, segment.end), false)
    }
    const bar = element("span", "bar")
    bar.appendChild(element("i")).style.width = `${(100 * group.tokens) / this.largest}%`
    const isKind = group.label === group.kind
    const label = Object.assign(element("span", "label", isKind ? kindName(group.kind) : group.label), {
      title: group.label,
    })
    const kind = element("span", "kind", isKind || this.by === "tool" ? "" : kindName(group.kind))
    const share = element("span", "share", percent(group.tokens / (tokens.header.total || 1)))
    row.append(label, kind, preview, bar, element("span", "count", number(group.tokens)), share)
    return row
  }
}
