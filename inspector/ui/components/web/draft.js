// One text of the user's. The browser is its home, and the server is sent a copy, one change at a time and in order.

import { afterPaint } from "./dom.js"
import { History, sharedEnds } from "./history.js"
import { drafts, markStale, post, previewers, server } from "./live.js"
import * as store from "./store.js"

const PAUSE_MS = 150
const RETRY_MS = 1000
const bytewise = new TextDecoder("latin1") // A character for each byte, so that bytes compare as strings do.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true })

export function draftOf(key) {
  if (!drafts.has(key)) drafts.set(key, new Draft(key))
  return drafts.get(key)
}

export class Draft extends History {
  revision = 0 // Counts changes. The next three are how far each stage has come.
  sent = 0
  previewed = 0
  answered = 0
  queue = Promise.resolve()
  copy = { token: "", bytes: "" } // What the server is known to hold.
  isKept = true
  offer = "" // The id of the last text that it took from the server, such as an example.

  constructor(key) {
    const stored = store.load(`text/${key}`)
    super(stored ?? "")
    this.key = key
    this.wasLost = stored === null && store.load(`lost/${key}`) !== null
    if (stored !== null || this.wasLost) this.revision = 1
  }

  /** Until the user changes it, a draft is its page's example. */
  get isOwn() {
    return this.revision > 0
  }

  changed(pause = PAUSE_MS) {
    this.revision++
    this.wasLost = false
    markStale()
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.send(), pause)
  }

  keep() {
    if (!this.isOwn || this.wasLost || this.keptText === this.text) return
    this.keptText = this.text
    this.isKept = store.save(`text/${this.key}`, this.text)
    store.save(`lost/${this.key}`, this.isKept ? null : "")
    window.dispatchEvent(new Event("ti-kept"))
  }

  send() {
    if (this.sent === this.revision) return this.queue
    performance.mark("ti-sent")
    const { revision, text } = this
    this.sent = revision
    return this.enqueue(async () => {
      while (this.sent === revision && !(await this.postText(text, revision))) {
        this.keep()
        await new Promise(resolve => setTimeout(resolve, RETRY_MS))
      }
    })
  }

  /** For a server that has forgotten it. */
  resend() {
    if (this.isOwn) this.revision++
    return this.send()
  }

  enqueue(work) {
    this.queue = this.queue.then(work)
    return this.queue
  }

  /** Only the bytes that differ are sent, so that a keystroke in a long text is a short request. */
  async postText(text, revision) {
    const { token, maxBytes } = server
    // One byte too many is enough for the server to refuse it.
    const bytes = new TextEncoder().encode(text).subarray(0, maxBytes + 1)
    const isWhole = this.copy.token !== token || bytes.length > maxBytes
    const comparable = bytewise.decode(bytes)
    const { head, tail } = sharedEnds(isWhole ? "" : this.copy.bytes, comparable)
    this.copy = { token, bytes: "" }
    const headers = { "X-Head": head, "X-Tail": tail }
    const reply = await this.post("edit", bytes.subarray(head, bytes.length - tail), revision, headers)
    if (reply?.ok && bytes.length <= maxBytes) this.copy = { token, bytes: comparable }
    return reply?.ok
  }

  /** The server decodes a file, and draws it before its text comes back. Resolves to the problem, if there is one. */
  async upload(file) {
    const revision = ++this.revision
    this.sent = revision
    let problem = ""
    await this.enqueue(async () => {
      this.copy = { token: "", bytes: "" }
      const reply = await this.post("upload", file.slice(0, server.maxBytes + 1, file.type), revision)
      try {
        if (reply.status === 422) problem = await reply.text()
        else if (!reply.ok) throw new Error(reply.statusText)
        else this.splice(0, this.text.length, await this.textOnServer())
      } catch {
        problem = "The server did not answer."
      }
    })
    this.wasLost &&= Boolean(problem)
    if (problem) this.changed(0)
    this.keep()
    return problem
  }

  async textOnServer() {
    const reply = await post("text", null, { "X-Draft": this.key })
    if (!reply.ok) throw new Error(reply.statusText)
    return utf8.decode(await reply.arrayBuffer())
  }

  async post(route, body, revision, fields = {}) {
    try {
      const own = { "X-Draft": this.key, "X-Revision": revision, "X-Offer": this.offer }
      const reply = await post(route, body, { ...fields, ...own })
      if (reply.status === 404) server.rerun() // The server has forgotten this tab, and a rerun greets it again.
      if (!reply.ok) return reply
      const packed = new Uint8Array(await reply.arrayBuffer())
      if (packed.length) {
        for (const show of previewers.values()) show(packed)
        this.previewed = revision
      }
      markStale()
      await new Promise(afterPaint)
      server.rerun()
      setTimeout(() => this.keep())
      return reply
    } catch {
      return null
    }
  }
}
