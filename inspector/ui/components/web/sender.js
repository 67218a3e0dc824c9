// Sends an editor's changes to inspector/ui/visitor/draft_route.py, one at a time and in order.

import { afterPaint } from "./dom.js"
import { markStale, previewers } from "./live.js"

const RETRY_MS = 1000

// The stretch of bytes that differs, so that a keystroke in a long text is a short request.
export function changed(before, after) {
  const most = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < most && before[head] === after[head]) head++
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++
  return { head, tail, body: after.subarray(head, after.length - tail) }
}

export class Sender {
  queue = Promise.resolve()
  revision = 0 // Counts edits and uploads. The next three are how far each stage has come.
  sent = 0
  previewed = 0
  answered = 0
  token = null
  version = -1
  known = new Uint8Array()
  /** @type {(revision: number) => void} */
  rerun = () => {}

  // The server holds a text whose bytes we do not know, so the next edit is sent whole.
  startFrom(token, version) {
    Object.assign(this, { token, version, known: new Uint8Array() })
  }

  sendText(text) {
    const { version, revision } = this
    const bytes = new TextEncoder().encode(text)
    this.newest = bytes
    this.enqueue(async () => {
      if (bytes !== this.newest) return true // A later edit has it all.
      const { head, tail, body } = changed(this.known, bytes)
      this.known = new Uint8Array()
      const arrived = await this.post(revision, body, { "X-Version": version, "X-Head": head, "X-Tail": tail })
      if (arrived && version === this.version) this.known = bytes
      return arrived || version !== this.version
    })
  }

  sendFile(name, file, maxBytes) {
    const revision = ++this.revision
    // One byte too many is enough for the server to refuse it.
    const body = file.slice(0, maxBytes + 1, file.type)
    this.enqueue(async () => {
      const arrived = await this.post(revision, body, { "X-Name": encodeURIComponent(name) })
      if (!arrived && this.revision === revision) this.sent = --this.revision // The page still shows the editor's text.
      markStale()
      return true
    })
  }

  enqueue(attempt) {
    this.sent = this.revision
    this.queue = this.queue.then(async () => {
      while (!(await attempt())) await new Promise(resolve => setTimeout(resolve, RETRY_MS))
    })
  }

  async post(revision, body, fields) {
    const headers = { ...fields, "X-Draft": this.token, "X-Revision": revision }
    try {
      const reply = await fetch("_inspector/draft", { method: "POST", headers, body })
      if (reply.status === 404) this.rerun(Date.now()) // The server has restarted, and a rerun makes a new draft.
      if (!reply.ok) return false
      const packed = new Uint8Array(await reply.arrayBuffer())
      if (packed.length) {
        for (const show of previewers.values()) show(packed)
        this.previewed = revision
        markStale()
      }
    } catch {
      return false
    }
    afterPaint(() => this.rerun(revision))
    return true
  }
}
