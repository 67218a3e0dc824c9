// Runs before each page's own scripts. afresh.py says what it is for.

const { send } = WebSocket.prototype
WebSocket.prototype.send = function (data) {
  window.socket = this
  send.call(this, data)
}

/** The new visitor's greeting is held back until `letIn`. Before it, the server draws nothing. */
window.startAfresh = async ({ url, modules, forgetMe }) => {
  const { drafts, previewers } = await import(`${modules}/live.js`)
  const { editors } = await import(`${modules}/editor.js`)
  for (const kept of [drafts, previewers, editors, sessionStorage]) kept.clear()
  window.socket.send(Uint8Array.from(forgetMe))

  const { fetch } = window
  const { promise: isLetIn, resolve } = Promise.withResolvers()
  window.fetch = (...request) => isLetIn.then(() => fetch(...request))
  window.letIn = () => {
    window.fetch = fetch
    resolve()
  }

  history.replaceState(null, "", url)
  dispatchEvent(new PopStateEvent("popstate"))
}
