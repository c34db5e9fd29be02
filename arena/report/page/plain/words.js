// A game narrates in the third person. This module makes that fit the person who plays.
/** @import { Table } from "arena" */
import { isolated, withNames } from "arena";

/** @type {Record<string, string>} */
const IRREGULAR = { is: "are", was: "were", has: "have" };
/** A phrase with one of these may have a second verb or a pronoun, which cannot be changed safely. */
const COMPOUND = /[,;]|\.\s|\b(and|but|or|then|so|it|its|itself|his|her|their)\b/;

/** Return a verb such as "passes" as it follows "you". @param {string} verb */
function afterYou(verb) {
  if (Object.hasOwn(IRREGULAR, verb)) return IRREGULAR[verb];
  if (/..ies$/.test(verb)) return `${verb.slice(0, -3)}y`;
  return verb.slice(0, /(ss|sh|ch|x|zz|o)es$/.test(verb) ? -2 : -1);
}

/** Return a game's text with names in place of seats. @param {string} text @param {Table} table */
export function named(text, { you, names }) {
  const addressed = text
    .replace(new RegExp(`\\b(from|to|with|at|on|for|against|by) seat ${you}\\b(?!['’])`, "g"), "$1 you")
    .replace(new RegExp(`\\b([Ss])eat ${you}\\b(['’]s)?`, "g"), (_, first, owns) => `${first === "S" ? "Y" : "y"}our${owns ? "" : " side"}`);
  return withNames(addressed, names);
}

/** Return a step as a sentence. @param {number | null} seat @param {string} phrase @param {Table} table */
export function sentence(seat, phrase, table) {
  if (!phrase) return "The game begins.";
  const text = named(phrase, table) + (/[.!?]$/.test(phrase) ? "" : ".");
  if (seat === null) return text;
  if (seat !== table.you) return `${isolated(table.names[seat])} ${text}`;
  const verb = /^[a-z]+s\b/.exec(text)?.[0];
  return verb && !COMPOUND.test(phrase) ? `You ${afterYou(verb)}${text.slice(verb.length)}` : `Your side ${text}`;
}
