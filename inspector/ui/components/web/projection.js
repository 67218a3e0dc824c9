// What a text area shows of a text. It cannot hold a carriage return, and long base64 would swamp it.

import { sharedEnds } from "./history.js"

const HIDDEN = /\r\n?|(?<=;base64,|"(?:data|bytes)":\s{0,2}"|"images":\s{0,2}\[\s{0,12}")[\w+/=-]{300}[\w+/=-]*/g

export class Projection {
  /** @type {{at: number, shown: number, real: number}[]} Where each stand-in starts, and both of its lengths. */
  standIns = []

  constructor(text) {
    let saved = 0
    this.lineEnd = text.match(/\r\n?|\n/)?.[0] ?? "\n"
    this.shown = text.replace(HIDDEN, (hidden, index) => {
      const standIn = hidden[0] === "\r" ? "\n" : `‹base64, ${(hidden.length / 1000).toFixed(1)} KB›`
      if (hidden !== "\r") this.standIns.push({ at: index - saved, shown: standIn.length, real: hidden.length })
      saved += hidden.length - standIn.length
      return standIn
    })
  }

  /** The real range under a shown one. It takes in the whole of any stand-in that it cuts. */
  realRange(start, end) {
    const range = { start, end, cutsStandIn: false }
    for (const { at, shown, real } of this.standIns) {
      if (at >= end) break
      const stop = at + shown
      if (stop <= start) range.start += real - shown
      else if (at < start) range.start -= start - at
      range.end += stop <= end ? real - shown : real - (end - at)
      range.cutsStandIn ||= (at < start && start < stop) || stop > end
    }
    return range
  }

  shownPlace(place) {
    let saved = 0
    for (const { at, shown, real } of this.standIns) {
      if (at + saved >= place) break
      if (at + saved + real > place) return at
      saved += real - shown
    }
    return place - saved
  }

  /** The splice of the real text for a text area that now shows `value`, with its caret after what was typed. */
  follow(value, caret) {
    const grown = value.length - this.shown.length
    const { head, tail } = sharedEnds(this.shown, value, caret - Math.max(0, grown))
    const end = this.shown.length - tail
    const typed = value.slice(head, value.length - tail)
    const range = this.realRange(head, end)
    this.standIns = this.standIns.filter(({ at, shown }) => at + shown <= head || at >= end)
    for (const standIn of this.standIns) if (standIn.at >= end) standIn.at += grown
    this.shown = value
    const inserted = typed.replaceAll("\n", this.lineEnd)
    return { ...range, inserted, isStale: range.cutsStandIn || inserted !== typed }
  }
}
