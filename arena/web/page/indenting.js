// These functions say how a key changes Python code. They know nothing of the page.

/**
 * An Edit replaces the text from `start` to `end`. The cursor then follows `text`, unless `selection` is given.
 * @typedef {{start: number, end: number, text: string, selection?: [number, number]}} Edit
 */

const STEP = 4;
/** A line that begins with one of these keys continues a block that begins with one of its words. @type {Record<string, RegExp>} */
const CONTINUES = { else: /^(if|elif|for|while|except)\b/, elif: /^(if|elif)\b/, except: /^(try|except)\b/, finally: /^(try|except|else)\b/ };

/** @param {string} text @param {number} at */
const lineStart = (text, at) => (at ? text.lastIndexOf("\n", at - 1) + 1 : 0);

/** @param {string} line */
const indentOf = (line) => /^[ \t]*/.exec(line)?.[0] ?? "";

/** Return a line without its strings' contents and its comment. @param {string} line */
const codeOf = (line) => line.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*/g, (part) => (part[0] === "#" ? "" : '""')).trim();

/** A file that is indented with tabs keeps them, since Python refuses a mixture. @param {string} text */
const stepIn = (text) => (/^\t/m.test(text) && !/^ /m.test(text) ? "\t" : " ".repeat(STEP));

/** @param {string} indent */
const less = (indent) => indent.slice(0, indent.endsWith("\t") ? -1 : -(indent.length % STEP || STEP));

/** @param {string} text @param {number} start @param {number} end @returns {Edit} */
export function newLine(text, start, end) {
  const line = text.slice(lineStart(text, start), start);
  const [indent, code] = [indentOf(line), codeOf(line)];
  const opens = /[:([{]$/.test(code);
  const leaves = /^(return|pass|break|continue|raise)\b/.test(code) && code.split(/[([{]/).length === code.split(/[)\]}]/).length;
  return { start, end, text: `\n${opens ? indent + stepIn(text) : leaves ? less(indent) : indent}` };
}

/** Return the edit that moves the selected lines by one step. @param {string} text @param {number} start @param {number} end @param {number} way @returns {Edit} */
export function shift(text, start, end, way) {
  const first = lineStart(text, start);
  const stop = text.indexOf("\n", end > start && text[end - 1] === "\n" ? end - 1 : end);
  const last = stop < 0 ? text.length : stop;
  const moved = (/** @type {string} */ line) => (way < 0 ? less(indentOf(line)) + line.trimStart() : line || start === end ? stepIn(text) + line : line);
  const lines = text.slice(first, last).split("\n").map(moved).join("\n");
  const cursor = Math.max(first, start + lines.length - (last - first));
  return { start: first, end: last, text: lines, selection: start === end ? [cursor, cursor] : [first, first + lines.length] };
}

/** Within a line's indentation, Backspace removes a whole step. @param {string} text @param {number} start @param {number} end @returns {Edit | null} */
export function backspace(text, start, end) {
  const before = text.slice(lineStart(text, start), start);
  return start === end && /^ +$/.test(before) ? { start: start - before.length + less(before).length, end, text: "" } : null;
}

/** The colon of an `else` lines it up with its `if`. @param {string} text @param {number} start @param {number} end @returns {Edit | null} */
export function colon(text, start, end) {
  const first = lineStart(text, start);
  const line = text.slice(first, start);
  const word = /^\s*(?:(else|finally)\s*$|(elif|except)\b[^[{]*$)/.exec(line)?.slice(1).find(Boolean);
  let deepest = indentOf(line).length;
  for (const above of word ? text.slice(0, first).split("\n").reverse() : []) {
    const indent = indentOf(above);
    if (!codeOf(above) || indent.length > deepest) continue;
    if (CONTINUES[word ?? ""].test(above.trim())) return { start: first, end, text: `${indent}${line.trimStart()}:` };
    deepest = indent.length - 1;
  }
  return null;
}
