// The button that gives a file to an editor.

import { editorOf } from "./editor.js"

export default function ({ parentElement, data }) {
  const input = parentElement.querySelector("input")
  input.onchange = () => {
    if (input.files.length) editorOf(data).upload(input.files[0])
    input.value = "" // So that the same file can be given again.
  }
}
