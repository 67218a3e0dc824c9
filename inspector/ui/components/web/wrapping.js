// Cut a prompt into rows in one pass over its bytes, with no help from the browser's layout.

import { utf8Size } from "./characters.js"

const NEWLINE = 10
const ZWJ = 0x200d
const EMOJI_STYLE = 0xfe0f
const FIRST_SYMBOL = 0x2300
const MAX_CLUSTER = 24 // Past this, a pile of combining marks is cut like anything else.
// In columns.
const MARGINS = 3
const COUNT_LABEL = 2.1
const idLabel = id => String(id).length * 0.7 + 0.9

const isFlagHalf = code => code >= 0x1f1e6 && code <= 0x1f1ff

/** The code point that starts at `position` in UTF-8. */
export function codeAt(bytes, position) {
  const first = bytes[position]
  if (first < 0x80) return first
  const size = Math.clz32(~(first << 24)) // The first byte starts with a 1 for each byte.
  let code = first & (0x7f >> size)
  for (let index = 1; index < size; index++) code = (code << 6) | (bytes[position + index] & 0x3f)
  return code
}

/** Measures characters in order, because some join the one before. */
class Ruler {
  previous = 0
  joined = 0 // How many characters in a row have joined the one before, the last included.

  constructor(widths) {
    this.widths = widths
  }

  measure(code) {
    const { previous, joined, widths } = this
    this.previous = code
    this.joined = 0
    if (code < 0x80) return widths.ascii[code]
    const { width, combines } = widths.of(code)
    // A joiner or a variation selector after a symbol is part of an emoji, and gets no badge.
    const isInEmoji = (code === ZWJ || code === EMOJI_STYLE) && previous > FIRST_SYMBOL && previous !== code
    const advance = isInEmoji ? 0 : width
    if (joined === MAX_CLUSTER) return Math.max(advance, widths.column)
    const endsFlag = isFlagHalf(code) && isFlagHalf(previous) && joined === 0
    if (combines || previous === ZWJ || endsFlag) this.joined = joined + 1
    return advance
  }
}

/** The rows so far. The last is filled up to `x`. */
class Rows {
  starts = [0] // Each row's first byte.
  /** @type {Map<number, import("./tokens.js").Segment>} */
  imageRows = new Map()
  x = 0
  breakAt = 0 // The last place between two tokens,
  xAtBreak = 0 // and how full the row was there.

  begin(position, x = 0) {
    this.starts.push(position)
    this.x = x
  }

  allowBreak(position) {
    this.breakAt = position
    this.xAtBreak = this.x
  }

  /** The row is full. Break between tokens, or else before this character if it can stand alone. */
  overflow(position, standsAlone) {
    const start = this.starts.at(-1)
    if (this.breakAt > start) this.begin(this.breakAt, this.x - this.xAtBreak)
    else if (standsAlone && position > start) this.begin(position)
  }

  addImage(position, segment) {
    if (this.starts.at(-1) < position) this.begin(position)
    this.imageRows.set(this.starts.length - 1, segment)
    this.begin(position)
  }
}

/** @param {import("./tokens.js").Tokens} tokens */
export function wrap(tokens, widths, width, showIds) {
  const { bytes, ends, ids, count } = tokens
  const limit = width - MARGINS * widths.column
  const rows = new Rows()
  const ruler = new Ruler(widths)
  const images = tokens.segments.filter(segment => segment.kind === "image")
  const imagePlaces = [...images.map(image => tokens.start(image.first)), Infinity]
  let image = 0
  let token = 0
  let tokenStart = 0
  let position = 0
  while (position < bytes.length) {
    while (imagePlaces[image] <= position) rows.addImage(position, images[image++])
    const code = codeAt(bytes, position)
    const end = position + utf8Size(code)
    let advance = ruler.measure(code)
    const standsAlone = ruler.joined === 0
    if (tokenStart === position && standsAlone) rows.allowBreak(position)
    // Each token that starts in this character needs room for its label.
    for (let isFirst = true; tokenStart < end && token < count; isFirst = false) {
      const sharesCharacter = !isFirst || !standsAlone || tokenStart > position
      if (showIds) advance += idLabel(ids[token]) * widths.column
      else if (sharesCharacter) advance += COUNT_LABEL * widths.column
      tokenStart = ends[token++]
    }
    if (rows.x + advance > limit) rows.overflow(position, standsAlone)
    rows.x += advance
    position = end
    if (code === NEWLINE && position < bytes.length) rows.begin(position)
  }
  for (const last of images.slice(image)) rows.addImage(bytes.length, last)
  return rows
}
