// The user's work, in this tab's own storage. It survives a reload, and ends with the tab.

const VERSION = 1
const PREFIX = `token-inspector/${VERSION}/`

let isForgotten = false

/** @returns {string | null} */
export function load(key) {
  try {
    return sessionStorage.getItem(PREFIX + key)
  } catch {
    return null // The browser has storage turned off.
  }
}

/** False if it does not fit. An older value is then removed, so that it cannot come back as if it were the last. */
export function save(key, text) {
  try {
    sessionStorage.removeItem(PREFIX + key)
    if (!isForgotten && text !== null) sessionStorage.setItem(PREFIX + key, text)
    return true
  } catch {
    return false
  }
}

export function loadObject(key) {
  try {
    return { ...JSON.parse(load(key)) }
  } catch {
    return {}
  }
}

export const saveObject = (key, value) => save(key, JSON.stringify(value))

/** The rest of each key that starts with `start`. */
export function keysUnder(start) {
  try {
    const keys = Object.keys(sessionStorage).filter(key => key.startsWith(PREFIX + start))
    return keys.map(key => key.slice(PREFIX.length + start.length))
  } catch {
    return []
  }
}

export function forget() {
  isForgotten = true
  for (const key of keysUnder("")) save(key, null)
}
