// A text with one undo history, whatever changes it: typing, a paste, an upload, an example or the Messages view.

const TYPING_PAUSE_MS = 1000
const MAX_CHARACTERS = 100_000_000

/** The stretch that differs between two strings: how many characters both start with, and then end with. */
export function sharedEnds(before, after, mostHead = Infinity) {
  const most = Math.min(before.length, after.length)
  let head = 0
  let tail = 0
  const sameAt = (first, second, size) => before.slice(first, first + size) === after.slice(second, second + size)
  // In blocks first, which the engine compares natively.
  for (const size of [1024, 1]) while (head + size <= Math.min(most, mostHead) && sameAt(head, head, size)) head += size
  for (const size of [1024, 1]) {
    while (head + tail + size <= most && sameAt(before.length - tail - size, after.length - tail - size, size))
      tail += size
  }
  return { head, tail }
}

export class History {
  /** @type {{start: number, removed: string, inserted: string}[][]} Each step is a run of splices. */
  done = []
  undone = []
  typedAt = -Infinity

  constructor(text = "") {
    this.text = text
  }

  splice(start, end, inserted, isTyping = false, now = Date.now()) {
    const splice = { start, removed: this.text.slice(start, end), inserted }
    if (splice.removed === inserted) return
    const goesOn = isTyping && now - this.typedAt < TYPING_PAUSE_MS
    this.apply(start, splice.removed, inserted)
    if (goesOn) this.done.at(-1).push(splice)
    else this.done.push([splice])
    this.typedAt = isTyping ? now : -Infinity
    this.undone = []
    if (!isTyping) this.dropOldest()
  }

  /** Returns where the caret belongs, or null if there is nothing to undo. */
  undo() {
    const step = this.done.pop()
    if (!step) return null
    for (const { start, removed, inserted } of step.toReversed()) this.apply(start, inserted, removed)
    this.undone.push(step)
    return step[0].start + step[0].removed.length
  }

  redo() {
    const step = this.undone.pop()
    if (!step) return null
    for (const { start, removed, inserted } of step) this.apply(start, removed, inserted)
    this.done.push(step)
    return step.at(-1).start + step.at(-1).inserted.length
  }

  apply(start, removed, inserted) {
    this.text = this.text.slice(0, start) + inserted + this.text.slice(start + removed.length)
    this.typedAt = -Infinity
  }

  dropOldest() {
    const size = step => step.reduce((sum, splice) => sum + splice.removed.length + splice.inserted.length, 0)
    let total = this.done.reduce((sum, step) => sum + size(step), 0)
    while (total > MAX_CHARACTERS && this.done.length > 1) total -= size(this.done.shift())
  }
}
