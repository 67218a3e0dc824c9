// A download that is written when it is asked for, after every edit and setting before the click.

import { allSent } from "./live.js"

const waiting = new Set()

export default function ({ parentElement, data, setStateValue }) {
  const button = parentElement.querySelector("button")
  button.textContent = data.label
  button.onclick = async () => {
    await allSent()
    const request = `${Date.now()}`
    waiting.add(request)
    setStateValue("request", request)
  }
  if (data.request === null) return
  if (waiting.delete(data.request)) {
    const link = parentElement.querySelector("a")
    URL.revokeObjectURL(link.href)
    Object.assign(link, { href: URL.createObjectURL(new Blob([data.text])), download: data.name }).click()
  }
  setStateValue("request", null)
}
