// Where each value of a JSON text starts and ends, by the same paths that segments have.

export const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`)

export function jsonPlaces(text) {
  const places = []
  const open = []
  for (const match of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}[\]]|[^\s,:"{}[\]]+/g)) {
    const parent = open.at(-1)
    if (match[2]) {
      if (parent) parent.key = match[1].slice(1, -1)
    } else if (match[0] === "}" || match[0] === "]") {
      if (parent) open.pop().end = match.index + 1
    } else {
      let path = match[0] === "[" ? "messages" : ""
      if (parent?.isArray) path = `${parent.path}[${parent.length++}]`
      else if (parent) path = parent.path ? `${parent.path}.${parent.key}` : parent.key
      const place = { path, start: match.index, end: match.index + match[0].length }
      places.push(place)
      if (match[0] === "{" || match[0] === "[")
        open.push(Object.assign(place, { isArray: match[0] === "[", length: 0 }))
    }
  }
  return places
}
