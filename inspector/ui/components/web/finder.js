// Find a text in the prompt, in any letter case.

export class Finder {
  /** @type {number[]} Where each match starts, in characters. */
  starts = []
  current = -1

  constructor(text, query) {
    this.text = text
    this.length = query.length
    if (!query) return
    const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi")
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) this.starts.push(match.index)
  }

  /** The bytes of the next match, or of the one before. */
  step(direction) {
    const { length } = this.starts
    if (!length) return null
    this.current = this.current < 0 && direction < 0 ? length - 1 : (this.current + direction + length) % length
    const at = this.starts[this.current]
    const size = (start, end) => new TextEncoder().encode(this.text.slice(start, end)).length
    const start = size(0, at)
    return { start, end: start + size(at, at + this.length) }
  }
}
