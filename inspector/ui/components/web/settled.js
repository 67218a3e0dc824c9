// Drawn last on each page, so when it arrives, the results above it belong to these revisions.

import { editors, markStale } from "./live.js"

export default function ({ data }) {
  for (const [key, revision] of Object.entries(data)) {
    if (editors.has(key)) editors.get(key).answered = revision
  }
  markStale()
}
