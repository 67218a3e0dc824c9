// Drawn first on each page. It gives a new session the work that this tab has kept.

import { draftOf } from "./draft.js"
import { drafts, post, server } from "./live.js"
import * as store from "./store.js"

addEventListener("beforeunload", event => {
  for (const draft of drafts.values()) draft.keep()
  if ([...drafts.values()].some(draft => !draft.isKept)) event.preventDefault()
})
addEventListener("pagehide", () => {
  for (const draft of drafts.values()) draft.keep()
})

// The server forgets a tab that disconnects. Greet it on the way back, or the user's next click would be spent on that.
// Streamlit shows its connection only in this attribute, which tests/ui/test_work.py holds it to.
const CONNECTION = "data-test-connection-state"
new MutationObserver(([{ target }]) => {
  if (/** @type {Element} */ (target).getAttribute(CONNECTION) === "CONNECTED") server.rerun()
}).observe(document.body, { subtree: true, attributeFilter: [CONNECTION] })

let reruns = 0

async function greet() {
  for (const key of [...store.keysUnder("text/"), ...store.keysUnder("lost/")]) draftOf(key)
  await Promise.all([...drafts.values()].map(draft => draft.resend()))
  const address = Object.fromEntries(new URLSearchParams(location.search))
  await post("greeting", JSON.stringify({ settings: store.loadObject("settings"), address }))
  server.rerun()
}

export default function ({ data, setStateValue }) {
  server.rerun = () => setStateValue("rerun", ++reruns)
  server.maxBytes = data.maxBytes
  if (server.token === data.token) return
  server.token = data.token
  greet().catch(() => {
    server.token = "" // The next connection tries again.
  })
}
