// Cut a prompt into rows in one pass over its bytes, with no help from the browser's layout.

const MAX_CLUSTER = 24 // Past this, a pile of combining marks is cut like anything else.
const isFlagHalf = code => code >= 0x1f1e6 && code <= 0x1f1ff

// Returns each row's first byte, and the image segments that have a row of their own.
function wrap(tokens, widths, width, showIds) {
  const { bytes, ends, ids, count } = tokens
  const { ascii, column } = widths
  const limit = width - 3 * column
  const images = tokens.segments.filter(segment => segment.kind === "image").reverse()
  const starts = [0]
  const imageRows = new Map()
  let imageAt = images.length ? tokens.start(images.at(-1).first) : Infinity
  let [x, token, nextToken, breakAt, xAtBreak, previous, cluster] = [0, 0, 0, 0, 0, 0, 0]

  const placeImages = position => {
    while (imageAt <= position) {
      if (starts.at(-1) < position) starts.push(position)
      imageRows.set(starts.length - 1, images.pop())
      starts.push(position)
      imageAt = images.length ? tokens.start(images.at(-1).first) : Infinity
    }
  }

  for (let position = 0; position < bytes.length; ) {
    if (imageAt <= position) {
      placeImages(position)
      x = 0
    }
    let code = bytes[position]
    let size = 1
    let advance
    let joins = false
    if (code < 0x80) {
      advance = ascii[code]
    } else {
      size = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4
      code &= 0x7f >> size
      for (let index = 1; index < size; index++) code = (code << 6) | (bytes[position + index] & 0x3f)
      const known = widths.of(code)
      const endsFlag = isFlagHalf(code) && isFlagHalf(previous) && cluster === 0
      joins = (known.combines || previous === ZWJ || endsFlag) && cluster < MAX_CLUSTER
      // A joiner or a variation selector after a symbol is part of an emoji, and gets no badge.
      advance = (code === ZWJ || code === 0xfe0f) && previous > 0x2300 && previous !== code ? 0 : known.width
      if (cluster === MAX_CLUSTER) advance = Math.max(advance, column)
    }
    cluster = joins ? cluster + 1 : 0
    if (nextToken === position && !joins) {
      breakAt = position
      xAtBreak = x
    }
    for (let begun = 0; nextToken < position + size && token < count; begun++) {
      if (showIds) advance += (String(ids[token]).length * 0.7 + 0.9) * column
      else if (begun || joins || nextToken > position) advance += 2.1 * column // Room for the count of its tokens.
      nextToken = ends[token++]
    }
    if (x + advance > limit) {
      if (breakAt > starts.at(-1)) {
        starts.push(breakAt)
        x -= xAtBreak
      } else if (!joins && position > starts.at(-1)) {
        starts.push(position)
        x = 0
      }
    }
    x += advance
    position += size
    previous = code
    if (code === 10 && position < bytes.length) {
      starts.push(position)
      x = 0
    }
  }
  placeImages(bytes.length)
  return { starts, imageRows }
}
