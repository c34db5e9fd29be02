// This module makes a text area into an editor for Python, with line numbers, colours and a marked line.
/** @import { Edit } from "./indenting.js" */
import { byId } from "../../report/page/dom.js";
import { span } from "../../report/page/kit.js";
import { backspace, colon, newLine, shift } from "./indenting.js";

const KEYWORDS = "False None True and as assert break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>#.*)`,
    String.raw`(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
    String.raw`(?<number>\b\d[\w.]*)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  ].join("|"),
  "g",
);
/** A longer text gets no colours, since they are drawn anew after every key. */
const MOST_COLOURED = 40_000;
/** A phone's keyboard may type these, which Python does not know. @type {Record<string, string>} */
const PLAIN_QUOTES = { "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "‚": "'" };

/** @param {string} text */
function coloured(text) {
  const parts = document.createDocumentFragment();
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.length > MOST_COLOURED ? [] : text.matchAll(TOKEN)) {
    parts.append(text.slice(done, index), span(Object.keys(groups).find((kind) => groups[kind]) ?? "", token));
    done = index + token.length;
  }
  parts.append(`${text.slice(done)}\n`);
  return parts;
}

export class Editor {
  #frame = byId("editor");
  #area = /** @type {HTMLTextAreaElement} */ (byId("code"));
  #lineAtFault = 0;
  #isEditing = false;
  #tabLeaves = false;

  /** @param {string} text @param {() => void} onChange */
  constructor(text, onChange) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.addEventListener("keydown", (event) => this.#onKey(event));
    this.#area.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    this.#area.addEventListener("input", () => {
      this.mark(0);
      onChange();
    });
    this.mark(0);
  }

  get text() {
    return this.#area.value;
  }

  /** Replace the whole text, in a way that can be undone. @param {string} text */
  load(text) {
    this.#apply({ start: 0, end: this.text.length, text, selection: [0, 0] });
    this.#frame.scrollTo(0, 0);
  }

  /** Move the selected lines to the left (-1) or to the right (1). @param {number} way */
  indent(way) {
    this.#apply(shift(this.text, this.#area.selectionStart, this.#area.selectionEnd, way));
  }

  /** Mark a line as being at fault, and scroll the editor to it. With 0, no line is marked. @param {number} line */
  mark(line) {
    this.#lineAtFault = line;
    this.#frame.toggleAttribute("data-fault", line > 0);
    this.#frame.style.setProperty("--line-at-fault", String(line));
    this.#draw();
    const number = this.#frame.querySelector(".at-fault");
    if (number instanceof HTMLElement) this.#frame.scrollTo(0, number.offsetTop - this.#frame.clientHeight / 2);
  }

  /** Put the cursor at the end of a line. @param {number} line */
  goTo(line) {
    const end = this.text.split("\n").slice(0, line).join("\n").length;
    this.#area.setSelectionRange(end, end);
    this.#area.focus({ preventScroll: true });
    this.mark(line);
  }

  #draw() {
    const numbers = this.text.split("\n").map((_, at) => `${at + 1}\n`);
    const at = this.#lineAtFault;
    const marked = at ? [numbers.slice(0, at - 1).join(""), span("at-fault", numbers[at - 1] ?? "")] : [];
    byId("line-numbers").replaceChildren(...marked, numbers.slice(at).join(""));
    byId("colours").replaceChildren(coloured(this.text));
    // The text area may have scrolled by itself before the copy beneath it grew.
    this.#frame.scrollBy(this.#area.scrollLeft, this.#area.scrollTop);
    this.#area.scrollTo(0, 0);
  }

  /** Only `execCommand` keeps the browser's own undo working. @param {Edit} edit */
  #apply({ start, end, text, selection }) {
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(start, end);
    this.#isEditing = true;
    if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
    this.#isEditing = false;
    if (selection) this.#area.setSelectionRange(...selection);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Tab" && !this.#tabLeaves) {
      event.preventDefault();
      this.indent(event.shiftKey ? -1 : 1);
    }
    this.#tabLeaves = event.key === "Escape" || (this.#tabLeaves && event.key === "Shift");
  }

  /** A phone's keyboard sends no reliable keys, so edits are recognised by their effect. @param {InputEvent} event */
  #beforeInput(event) {
    if (this.#isEditing || !event.cancelable) return;
    const { value, selectionStart: start, selectionEnd: end } = this.#area;
    const typed = event.inputType === "insertText" ? (event.data ?? "") : "";
    let edit = null;
    if (event.inputType === "insertLineBreak") edit = newLine(value, start, end);
    else if (event.inputType === "deleteContentBackward") edit = backspace(value, start, end);
    else if (typed === ":") edit = colon(value, start, end);
    else if (Object.hasOwn(PLAIN_QUOTES, typed)) edit = { start, end, text: PLAIN_QUOTES[typed] };
    if (!edit) return;
    event.preventDefault();
    this.#apply(edit);
  }
}
