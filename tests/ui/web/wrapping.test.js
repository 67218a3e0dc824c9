import assert from "node:assert/strict"
import { test } from "node:test"
import { characterEnds } from "../../../inspector/ui/components/web/characters.js"
import { firstAbove } from "../../../inspector/ui/components/web/tokens.js"
import { codeAt, wrap } from "../../../inspector/ui/components/web/wrapping.js"

const encode = text => new TextEncoder().encode(text)
const WIDTHS = { column: 1, ascii: Array(128).fill(1), of: code => ({ width: 1, combines: code === 0x301 }) }

/** The rows of these tokens, with room for `columns` characters in each. */
function rowsOf(pieces, columns, { segments = [], showIds = false } = {}) {
  const bytes = encode(pieces.join(""))
  const ends = pieces.map((_, index) => encode(pieces.slice(0, index + 1).join("")).length)
  const start = token => ends[token - 1] ?? 0
  const tokens = { bytes, ends, ids: pieces.map(() => 7), count: pieces.length, segments, start }
  const { starts, imageRows } = wrap(tokens, WIDTHS, columns + 3, showIds)
  const text = row => new TextDecoder().decode(bytes.subarray(starts[row], starts[row + 1]))
  return starts.map((_, row) => (imageRows.has(row) ? "image" : text(row)))
}

test("a row ends at a line end, or between tokens", () => {
  assert.deepEqual(rowsOf(["ab", "cd", "ef", "\n", "g"], 5), ["abcd", "ef\n", "g"])
})

test("a long token is cut, but never before a combining mark", () => {
  assert.deepEqual(rowsOf(["abcdefg"], 3), ["abc", "def", "g"])
  assert.deepEqual(rowsOf(["abe\u0301c"], 3), ["abe\u0301", "c"])
})

test("ids take room", () => {
  assert.deepEqual(rowsOf(["a", "b", "c"], 6, { showIds: true }), ["ab", "c"])
})

test("an image has a row of its own", () => {
  assert.deepEqual(rowsOf(["a", "b"], 9, { segments: [{ kind: "image", first: 1 }] }), ["a", "image", "b"])
})

test("code points of every length are read", () => {
  for (const character of "aé東😀") assert.equal(codeAt(encode(character), 0), character.codePointAt(0))
})

test("a family is one character, and CRLF is two", () => {
  assert.deepEqual([...characterEnds("👩‍👩‍👧\r\n", 10)], [10, 28, 29, 30])
})

test("the first value above", () => {
  assert.deepEqual(
    [0, 1, 3, 9].map(value => firstAbove([1, 3, 3, 5], value)),
    [0, 1, 3, 4],
  )
})
