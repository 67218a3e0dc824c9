// Runs before each page's own scripts. afresh.py says what it is for.

const { send } = WebSocket.prototype
let sentAt = 0
WebSocket.prototype.send = function (data) {
  window.socket = this
  sentAt = performance.now()
  send.call(this, data)
}

/** The page shows a run only a moment after asking for it. */
const isIdle = () => document.querySelector("[data-test-script-state=notRunning]") && performance.now() > sentAt + 100

/** The new visitor's greeting is held back until `letIn`. Before it, the server draws nothing. */
window.startAfresh = async ({ url, modules, forgetMe }) => {
  const { drafts, previewers, server } = await import(`${modules}/live.js`)
  const { editors } = await import(`${modules}/editor.js`)
  // A session must not be emptied under a run, such as the one that follows a download.
  for (let tries = 0; tries < 3000 && !isIdle(); tries++) await new Promise(resolve => setTimeout(resolve, 10))
  for (const kept of [drafts, previewers, editors, sessionStorage]) kept.clear()
  window.socket.send(Uint8Array.from(forgetMe))

  // This is for Streamlit's router. Our own listener would take it for Back, so it gets to do nothing.
  const { fetch } = window
  window.fetch = async () => {}
  server.rerun = () => {}
  history.replaceState(null, "", url)
  dispatchEvent(new PopStateEvent("popstate"))

  const { promise: isLetIn, resolve } = Promise.withResolvers()
  window.fetch = (...request) => isLetIn.then(() => fetch(...request))
  window.letIn = () => {
    window.fetch = fetch
    resolve()
  }
}
