import assert from "node:assert/strict"
import { test } from "node:test"
import { isWithin, jsonPlaces } from "../../../inspector/ui/components/web/json_places.js"
import { changed } from "../../../inspector/ui/components/web/sender.js"

test("only the changed stretch is sent, and its ends never overlap", () => {
  const { head, tail, body } = changed(Uint8Array.of(1, 2, 2, 3), Uint8Array.of(1, 2, 2, 2, 3))
  assert.deepEqual([head, tail, [...body]], [3, 1, [2]])
})

test("each value of a JSON text has its path and its place", () => {
  const text = '{"messages": [{"content": "a \\" ]"}, 2]}'
  const found = Object.fromEntries(jsonPlaces(text).map(({ path, start, end }) => [path, text.slice(start, end)]))
  assert.equal(found["messages[0].content"], '"a \\" ]"')
  assert.equal(found["messages[1]"], "2")
})

test("a path is within those that lead to it", () => {
  assert.ok(isWithin("messages[1].content", "messages[1]"))
  assert.ok(!isWithin("messages[10]", "messages[1]") && !isWithin("tools_x", "tools"))
})
