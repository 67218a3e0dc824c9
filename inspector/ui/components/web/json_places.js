// Where each value of a JSON text starts and ends, by the same paths that segments have.

/**
 * @typedef {object} Place
 * @property {string} path
 * @property {string | number | null} key
 * @property {string} opener Its first character.
 * @property {number} start
 * @property {number} end
 * @property {Place[]} children
 */

export const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`)

function stringEnd(text, start) {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote
    while (text[before - 1] === "\\") before--
    if ((quote - before) % 2 === 0) return quote + 1
  }
  return text.length
}

/** @returns {Place[]} In the order of the text, so the whole value is first. */
export function jsonPlaces(text) {
  const places = []
  const open = []
  const marks = /["{}[\]]|[^\s,:"{}[\]]+/g
  let key = null
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const [start, opener, parent] = [mark.index, mark[0][0], open.at(-1)]
    if (opener === '"') marks.lastIndex = stringEnd(text, start)
    if (opener === "}" || opener === "]") {
      if (parent) open.pop().end = start + 1
    } else if (parent?.opener === "{" && key === null) {
      key = text.slice(start + 1, marks.lastIndex - 1)
    } else {
      if (parent?.opener === "[") key = parent.children.length
      const place = { path: pathOf(parent, key, opener), key, opener, start, end: marks.lastIndex, children: [] }
      places.push(place)
      parent?.children.push(place)
      if (opener === "{" || opener === "[") open.push(place)
      key = null
    }
  }
  return places
}

function pathOf(parent, key, opener) {
  if (!parent) return opener === "[" ? "messages" : ""
  if (parent.opener === "[") return `${parent.path}[${key}]`
  return parent.path ? `${parent.path}.${key}` : key
}
