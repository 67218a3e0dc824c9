// A request's messages, and edits to them as splices of its JSON. Everything else stays exactly as it was written.

import { jsonPlaces } from "./json_places.js"

const TURNS = ["messages", "input", "contents"]
const SYSTEM = ["system", "instructions", "systemInstruction", "system_instruction"]
const HOLD_TEXT = ["content", "parts", "text", "output", "thinking", "reasoning", "reasoning_content", "toolResult"]

const childOf = (place, keys) => place.children.find(child => keys.includes(child.key))

function textsIn(place) {
  if (place.opener === '"') return [place]
  return place.children.filter(child => place.opener === "[" || HOLD_TEXT.includes(child.key)).flatMap(textsIn)
}

export class Turns {
  /** Null unless `text` is strict JSON with an array of turns. */
  static of(text) {
    try {
      JSON.parse(text)
    } catch {
      return null
    }
    const [root] = jsonPlaces(text)
    const array = root.opener === "[" ? root : childOf(root, TURNS)
    const areObjects = array?.opener === "[" && array.children.every(turn => turn.opener === "{")
    return areObjects ? new Turns(text, root, array) : null
  }

  constructor(text, root, array) {
    this.text = text
    this.array = array
    const system = childOf(root, SYSTEM)
    this.system = system ? textsIn(system) : []
    this.list = array.children.map(place => ({ place, role: childOf(place, ["role"]), texts: textsIn(place) }))
  }

  value(place) {
    return JSON.parse(this.text.slice(place.start, place.end))
  }

  get roles() {
    return this.array.key === "contents" ? ["user", "model"] : ["system", "user", "assistant", "tool"]
  }

  /** The names of what a turn holds beside its texts. */
  others({ place }) {
    const blocks = childOf(place, ["content", "parts"])?.children ?? []
    const kinds = blocks.filter(block => !textsIn(block).length).map(block => this.kindOf(block))
    const fields = place.children.filter(child => child.key !== "role" && !HOLD_TEXT.includes(child.key))
    return [...kinds, ...fields.map(child => child.key)]
  }

  kindOf(place) {
    const type = childOf(place, ["type"])
    return String(type ? this.value(type) : (place.children[0]?.key ?? ""))
  }

  set(place, value) {
    return [place.start, place.end, JSON.stringify(value)]
  }

  /** Swap a turn with the next. */
  swap(index) {
    const [first, second] = [this.list[index].place, this.list[index + 1].place]
    const source = (start, end) => this.text.slice(start, end)
    const swapped = source(second.start, second.end) + source(first.end, second.start) + source(first.start, first.end)
    return [first.start, second.end, swapped]
  }

  remove(index) {
    const [before, own, after] = [-1, 0, 1].map(step => this.list[index + step]?.place)
    if (after) return [own.start, after.start, ""]
    return before ? [before.end, own.end, ""] : [this.array.start + 1, this.array.end - 1, ""]
  }

  /** An empty turn at the end, in the shape of the first one, from whoever did not speak last. */
  add() {
    const last = this.list.at(-1)
    const reply = this.roles.includes("model") ? "model" : "assistant"
    const role = last?.role && this.value(last.role) === "user" ? reply : "user"
    const written = JSON.stringify({ role, ...this.emptyContent() })
    if (!last) return [this.array.start + 1, this.array.end - 1, written]
    const margin = this.text.slice(this.array.start + 1, this.list[0].place.start)
    return [last.place.end, last.place.end, `,${margin}${written}`]
  }

  emptyContent() {
    if (this.array.key === "contents") return { parts: [{ text: "" }] }
    const first = this.list[0] && childOf(this.list[0].place, ["content", "parts"])
    if (first?.key === "parts") return { parts: [{ type: "text", text: "" }] }
    const isUntyped = first?.children.some(block => block.opener === "{" && !childOf(block, ["type"]))
    return { content: isUntyped ? [{ text: "" }] : "" }
  }
}

export const asChat = text => JSON.stringify({ messages: [{ role: "user", content: text }] }, null, 2)
