// The Messages view: roles and real multi-line text, over the same draft as the JSON.

import { button, element, number } from "./dom.js"
import { Field } from "./field.js"
import { sharedEnds } from "./history.js"
import { asChat, Turns } from "./turns.js"

const PAGE = 50

export class MessagesView {
  root = element("div", "messages")
  shown = PAGE

  /**
   * @param {import("./draft.js").Draft} draft
   * @param {(start: number, end: number, inserted: string, isTyping?: boolean) => void} splice
   */
  constructor(draft, splice) {
    this.draft = draft
    this.splice = splice
  }

  /** `unwrapping` is how to get a wrapped request as plain JSON, where the server has found one. */
  draw(unwrapping = this.unwrapping) {
    const { scrollTop } = this.root
    this.unwrapping = unwrapping
    this.turns = Turns.of(this.draft.text)
    this.root.replaceChildren(...(this.turns ? this.cards() : this.offer()))
    this.root.scrollTop = scrollTop
  }

  offer() {
    const { text } = this.draft
    if (this.unwrapping) {
      const reason = element("p", "", "This request is not plain JSON with a list of messages.")
      return [reason, button("Rewrite it as JSON", "", this.unwrapping)]
    }
    if (/^\s*[{[]/.test(text)) return [element("p", "", "This JSON is broken, or has no list of messages.")]
    const label = text ? "Make it a user's message" : "Start a chat"
    return [
      element("p", "", "There are no messages yet."),
      button(label, "", () => this.edit([0, text.length, asChat(text)])),
    ]
  }

  cards() {
    const { system, list } = this.turns
    const cards = list.slice(0, this.shown).map((turn, index) => this.card(turn, index))
    if (system.length) {
      const card = element("section", "card")
      card.append(
        element("b", "", "system"),
        ...system.map((_, place) => this.field(turns => turns.system[place], "System prompt")),
      )
      cards.unshift(card)
    }
    if (list.length > this.shown) {
      cards.push(button(`Show more of the ${number(list.length)} messages`, "", () => this.showUpTo(this.shown + PAGE)))
    }
    return [...cards, button("Add a message", "", () => this.add())]
  }

  card(turn, index) {
    const { turns } = this
    const name = `Message ${index + 1}`
    const up = button("↑", `Move ${name.toLowerCase()} up`, () => this.edit(this.turns.swap(index - 1)))
    const down = button("↓", `Move ${name.toLowerCase()} down`, () => this.edit(this.turns.swap(index)))
    up.disabled = index === 0
    down.disabled = index === turns.list.length - 1
    const remove = button("✕", `Remove ${name.toLowerCase()}`, () => this.edit(this.turns.remove(index)))
    const others = turns.others(turn)
    const header = element("header")
    header.append(this.role(turn, index, name), element("small", "", others.length ? `with ${others.join(", ")}` : ""))
    header.append(up, down, remove)
    const card = element("section", "card")
    card.append(header, ...turn.texts.map((_, place) => this.field(turns => turns.list[index].texts[place], name)))
    return card
  }

  role(turn, index, name) {
    if (!turn.role) return element("b", "", this.turns.kindOf(turn.place))
    const own = String(this.turns.value(turn.role))
    const select = Object.assign(element("select"), { ariaLabel: `Role of ${name.toLowerCase()}` })
    select.append(...[...new Set([...this.turns.roles, own])].map(role => new Option(role, role, false, role === own)))
    select.onchange = () => this.rewrite(turns => turns.list[index].role, select.value, false)
    return select
  }

  /** Places move with each edit, so a field finds its own again by `find`. */
  field(find, label) {
    const field = new Field((_start, _end, _inserted, isTyping) => this.rewrite(find, field.text, isTyping))
    field.show(this.turns.value(find(this.turns)))
    field.area.ariaLabel = label
    return field.area
  }

  rewrite(find, value, isTyping) {
    const [start, end, written] = this.turns.set(find(this.turns), value)
    const { head, tail } = sharedEnds(this.draft.text.slice(start, end), written)
    this.splice(start + head, end - tail, written.slice(head, written.length - tail), isTyping)
    this.turns = Turns.of(this.draft.text)
  }

  edit(splice) {
    const [start, end, inserted] = splice
    this.splice(start, end, inserted)
    this.draw()
  }

  add() {
    this.shown = Math.max(this.shown, this.turns.list.length + 1)
    this.edit(this.turns.add())
    this.root.scrollTop = this.root.scrollHeight
    const areas = [...this.root.querySelectorAll("textarea")]
    areas.at(-1).focus()
  }

  showUpTo(count) {
    this.shown = count
    this.draw()
  }
}
