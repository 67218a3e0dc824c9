// A row of labelled figures, the first of them large. page.css styles it.

import { element } from "./dom.js"
import { previewers } from "./live.js"
import { readHeader } from "./tokens.js"

export default function ({ parentElement, data }) {
  const row = parentElement.querySelector(".ti-figures")
  const show = ({ figures, revision }) => {
    if (revision < row.revision) return
    row.revision = revision
    const cells = figures.map(([name, value]) => {
      const cell = element("div")
      cell.append(element("small", "", name), element("b", "", value))
      return cell
    })
    row.replaceChildren(...cells)
  }
  show(data)
  if (data.key === "headline") previewers.set("headline", packed => show(readHeader(packed)))
}
