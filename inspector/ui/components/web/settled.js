// Drawn last on each page, so when it arrives, the results above it belong to these revisions and settings.

import { drafts, markStale, post, server } from "./live.js"
import * as store from "./store.js"

let isGoingBack = false
let shownLesson = null
let awaitedLesson = null // Until the server shows it, its addresses are from before Back, and would erase Forward.

// Back and Forward change the address alone, so the server is told.
addEventListener("popstate", async () => {
  isGoingBack = true
  const address = Object.fromEntries(new URLSearchParams(location.search))
  awaitedLesson = address.lesson === shownLesson ? null : address.lesson
  await post("address", JSON.stringify(address)).catch(() => {})
  isGoingBack = false
  server.rerun()
})

addEventListener("click", () => {
  awaitedLesson = null
})

/** The address names the model and the lesson, so that it can be shared. Only another lesson is a step in history. */
function showAddress(address) {
  const before = new URLSearchParams(location.search)
  const query = String(new URLSearchParams(address))
  shownLesson = address.lesson
  if (awaitedLesson === shownLesson) awaitedLesson = null
  if (isGoingBack || awaitedLesson || query === String(before)) return
  const isStep = before.has("lesson") && address.lesson && before.get("lesson").toLowerCase() !== address.lesson
  history[isStep ? "pushState" : "replaceState"](history.state, "", query ? `?${query}` : location.pathname)
}

export default function ({ data }) {
  if (data.forget) {
    store.forget()
    drafts.clear()
    return location.replace(location.pathname)
  }
  store.saveObject("settings", data.settings)
  showAddress(data.address)
  for (const [key, revision] of Object.entries(data.revisions)) {
    if (drafts.has(key)) drafts.get(key).answered = revision
  }
  markStale()
}
