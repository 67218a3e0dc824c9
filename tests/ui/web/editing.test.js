import assert from "node:assert/strict"
import { test } from "node:test"
import { Finder } from "../../../inspector/ui/components/web/finder.js"
import { History, sharedEnds } from "../../../inspector/ui/components/web/history.js"
import { isWithin, jsonPlaces } from "../../../inspector/ui/components/web/json_places.js"
import { Projection } from "../../../inspector/ui/components/web/projection.js"
import { Turns } from "../../../inspector/ui/components/web/turns.js"

const spliced = (text, [start, end, inserted]) => text.slice(0, start) + inserted + text.slice(end)

test("the shared ends of two texts never overlap", () => {
  assert.deepEqual(sharedEnds("abbc", "abbbc"), { head: 3, tail: 1 })
})

test("each value of a JSON text has its path and its place", () => {
  const text = '{"messages": [{"content": "a \\" ]\\\\"}, 2]}'
  const found = Object.fromEntries(jsonPlaces(text).map(({ path, start, end }) => [path, text.slice(start, end)]))
  assert.equal(found["messages[0].content"], '"a \\" ]\\\\"')
  assert.equal(found["messages[1]"], "2")
})

test("a path is within those that lead to it", () => {
  assert.ok(isWithin("messages[1].content", "messages[1]"))
  assert.ok(!isWithin("messages[10]", "messages[1]") && !isWithin("tools_x", "tools"))
})

test("a run of typing is one step, and anything else is a step of its own", () => {
  const history = new History("a")
  history.splice(1, 1, "b", true, 0)
  history.splice(2, 2, "c", true, 500)
  history.splice(0, 3, "file", false, 600)
  const texts = ["undo", "undo", "undo", "redo"].map(step => {
    history[step]()
    return history.text
  })
  assert.deepEqual(texts, ["abc", "a", "a", "abc"])
})

test("seeded edits of what is shown keep every line end and fold that they do not touch", () => {
  let seed = 1
  const below = limit => {
    seed = (seed * 48271) % 2147483647
    return seed % limit
  }
  const pieces = ["a", "b", "\r\n", "\n", "\r ", `;base64,${"Q".repeat(400)}"`]
  for (let round = 0; round < 500; round++) {
    const units = Array.from({ length: 12 }, () => pieces[below(pieces.length)])
    let projection = new Projection(units.join(""))
    let text = units.join("")
    for (let edit = 0; edit < 4 && units.length; edit++) {
      const [index, typed] = [below(units.length), "xyz"[below(3)] + edit]
      const removed = below(2)
      const shown = list => new Projection(list.join("")).shown
      units.splice(index, removed, typed)
      const change = projection.follow(shown(units), shown(units.slice(0, index + 1)).length)
      text = spliced(text, [change.start, change.end, change.inserted])
      if (change.isStale) projection = new Projection(text)
      assert.equal(text, units.join(""))
    }
  }
})

test("Enter in a CRLF text is CRLF, and cutting into a fold takes all of it", () => {
  assert.equal(new Projection("a\r\nb").follow("a\nb\n", 4).inserted, "\r\n")
  const projection = new Projection(`;base64,${"Q".repeat(400)}"`)
  const { start, end } = projection.follow(projection.shown.replace("›", ""), projection.shown.length - 2)
  assert.deepEqual([start, end], [8, 408])
})

test("edits to messages leave every other character as it was", () => {
  const text = '{"n": 1.0, "messages": [\n {"role": "user", "content": "a", "x": 1e3},\n {"role": "tool"}\n]}'
  const turns = Turns.of(text)
  assert.equal(spliced(text, turns.set(turns.list[0].texts[0], 'b\n"')), text.replace('"a"', '"b\\n\\""'))
  assert.equal(spliced(text, turns.remove(1)), text.replace(',\n {"role": "tool"}', ""))
  assert.deepEqual(JSON.parse(spliced(text, turns.swap(0))).messages, JSON.parse(text).messages.reverse())
  assert.deepEqual(JSON.parse(spliced(text, turns.add())).messages[2], { role: "user", content: "" })
  assert.deepEqual(turns.others(turns.list[0]), ["x"])
})

test("a new message has its format's shape", () => {
  const text = '{"contents": [{"role": "user", "parts": [{"text": "a"}]}]}'
  assert.deepEqual(JSON.parse(spliced(text, Turns.of(text).add())).contents[1], {
    role: "model",
    parts: [{ text: "" }],
  })
})

test("a match is found in any case, by its bytes", () => {
  const finder = new Finder("é a.B a.b axb", "A.b")
  assert.deepEqual(
    [finder.step(1), finder.step(1), finder.step(1)].map(match => match.start),
    [3, 7, 3],
  )
})
