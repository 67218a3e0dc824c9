// The inspection, as ../payload.py packs it.

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true })

/**
 * @typedef {object} Segment
 * @property {string} kind
 * @property {string | null} path
 * @property {number} tokens
 * @property {number} first Its first token.
 * @property {number} index
 * @property {number} start Its first byte.
 * @property {number} end
 */

/** @param {Uint8Array} packed */
export function readHeader(packed) {
  const length = new DataView(packed.buffer, packed.byteOffset).getUint32(0, true)
  return { ...JSON.parse(utf8.decode(packed.subarray(4, 4 + length))), offset: 4 + length }
}

/** The first index whose value is above `value`. */
export function firstAbove(sorted, value) {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (sorted[middle] > value) high = middle
    else low = middle + 1
  }
  return low
}

export class Tokens {
  /** @param {Uint8Array} packed */
  constructor(packed, header = readHeader(packed)) {
    this.header = header
    /** @type {number} */
    this.count = header.count
    const { buffer } = packed.slice(header.offset) // A copy, so that the arrays are aligned.
    let offset = 0
    const take = Type => {
      const array = new Type(buffer, offset, this.count)
      offset += array.byteLength
      return array
    }
    this.ids = take(Uint32Array)
    this.ends = take(Uint32Array)
    this.starts = header.verbatim ? null : take(Uint32Array)
    this.marks = header.marked ? take(Uint8Array) : null
    this.bytes = new Uint8Array(buffer, offset)
    this.controls = new Set(header.controls)
    let end = 0
    /** @type {Segment[]} */
    this.segments = header.segments.map(([kind, path, tokens, first, size], index) => {
      end += size
      return { kind, path, tokens, first, index, start: end - size, end }
    })
    this.firsts = this.segments.map(segment => segment.first)
  }

  start(token) {
    if (token >= this.count) return this.bytes.length
    if (this.starts) return this.starts[token]
    return token ? this.ends[token - 1] : 0
  }

  text(start, end) {
    return utf8.decode(this.bytes.subarray(start, end))
  }

  // The start of a text, cut at a whole character.
  preview(start, end, limit = 160) {
    let stop = Math.min(end, start + limit)
    while (stop < end && (this.bytes[stop] & 0xc0) === 0x80) stop--
    return this.text(start, stop)
  }

  segmentOf(token) {
    return this.segments[firstAbove(this.firsts, token) - 1]
  }

  hex(token) {
    const own = this.bytes.subarray(this.start(token), this.ends[token])
    return (
      this.header.spellings[this.ids[token]] ?? Array.from(own, byte => byte.toString(16).padStart(2, "0")).join(" ")
    )
  }

  // A token with no text of its own is either a space that the tokenizer added, or part of the character before.
  isAddedSpace(token) {
    return this.start(token) === this.ends[token] && this.hex(token) === "20"
  }

  sharesCharacter(token) {
    return token < this.count && this.start(token) === this.ends[token] && !this.isAddedSpace(token)
  }
}
