// How characters are shown, and how wide they are.

import { element } from "./dom.js"

const INVISIBLE = /[^\P{Cc}\t\n]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}|\p{Co}/u
const COMBINING = /[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]|\u200d/u
const EMOJI = /^\p{RGI_Emoji}$/v
// biome-ignore format: a table
const NAMES = {
  0: "NUL", 13: "CR", 27: "ESC", 160: "NBSP", 173: "SHY", 8203: "ZWSP", 8204: "ZWNJ", 8205: "ZWJ",
  8206: "LRM", 8207: "RLM", 8238: "RLO", 8288: "WJ", 65279: "BOM",
}
const graphemes = new Intl.Segmenter()

const nameOf = code => NAMES[code] ?? `U+${code.toString(16).toUpperCase().padStart(4, "0")}`

export function utf8Size(code) {
  if (code < 0x800) return code < 0x80 ? 1 : 2
  return code < 0x10000 ? 3 : 4
}

// Append text, with a badge for each invisible character that is not part of an emoji.
export function appendVisible(node, text, showSpaces) {
  const spaced = part =>
    showSpaces
      ? part.replaceAll(" ", "·").replaceAll("\t", "→   ").replaceAll("\n", "↵")
      : part.replaceAll("\t", "    ").replaceAll("\n", " ")
  if (!INVISIBLE.test(text)) return node.append(spaced(text))
  for (const { segment } of graphemes.segment(text)) {
    for (const part of EMOJI.test(segment) ? [segment] : segment) {
      const isHidden = INVISIBLE.test(part) && !EMOJI.test(part)
      node.append(isHidden ? element("span", "invisible", nameOf(part.codePointAt(0))) : spaced(part))
    }
  }
  node.normalize()
}

// The byte offsets at which a text can be cut without breaking what a reader sees as one character.
export function characterEnds(text, offset) {
  const ends = new Set([offset])
  for (const { segment } of graphemes.segment(text)) {
    if (segment === "\r\n") ends.add(offset + 1)
    for (const character of segment) offset += utf8Size(character.codePointAt(0))
    ends.add(offset)
  }
  return ends
}

export class Widths {
  constructor(font) {
    this.font = font
    this.context = Object.assign(document.createElement("canvas").getContext("2d"), { font })
    this.column = this.context.measureText("0").width
    this.known = new Map()
    this.ascii = Float32Array.from({ length: 128 }, (_, code) => (code === 9 ? 4 * this.column : this.of(code).width))
  }

  of(code) {
    // Han and Hangul are each of one width, and measuring thousands of them is slow.
    if (code > 0x4e00 && code <= 0x9fff) code = 0x4e00
    else if (code > 0xac00 && code <= 0xd7a3) code = 0xac00
    let known = this.known.get(code)
    if (!known) {
      const character = String.fromCodePoint(code)
      const badge = (nameOf(code).length * 0.75 + 1) * this.column
      const width = INVISIBLE.test(character) ? badge : this.context.measureText(character).width
      known = { width, combines: COMBINING.test(character) }
      this.known.set(code, known)
    }
    return known
  }
}
