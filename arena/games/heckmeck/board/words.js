// This module has the board's sentences.
import { isolated } from "arena";
import { DICE, TILES, WORM, allBust, keptWith, movesOf, parts, showing, tileGained, topOf, totalOf, wormsOn } from "./state.js";
/** @import { Table } from "arena" */
/** @import { Action, Offer, Position, Prospect, State } from "./state.js" */
/** @typedef {Pick<Table, "names" | "you">} People */

const COUNTS = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight"];

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {(string | number)[]} items */
const listed = (items) => (items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join(""));

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Return dice as in "a 3 and two worms". @param {number[]} dice */
export function diceWords(dice) {
  const groups = [...new Set(dice)].sort().map((face) => {
    const count = dice.filter((other) => other === face).length;
    return `${COUNTS[count]} ${face === WORM ? "worm" : face}${count > 1 ? "s" : ""}`;
  });
  return listed(groups);
}

/** Return a chance as a percentage, which is 0 or 100 only if it is certain. @param {number} chance */
function percent(chance) {
  if (chance < 0.005 && chance > 0) return "<1%";
  return chance >= 0.995 && chance < 1 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** @param {People} people @param {number} seat */
const nameOf = (people, seat) => (seat === people.you ? "you" : isolated(people.names[seat]));

/** Return a seat as a sentence's subject, and the ending of its verbs. @param {People} people @param {number} seat */
const subject = (people, seat) => (seat === people.you ? ["You", ""] : [nameOf(people, seat), "s"]);

/** @param {Position} position */
function losses({ tile, turned }) {
  if (tile && tile === turned) return `Tile ${tile} goes back to the grill and is turned over.`;
  const sentences = [tile && `Tile ${tile} goes back to the grill.`, turned && `Tile ${turned} is turned over.`];
  return sentences.filter(Boolean).join(" ") || "There is no tile to give back.";
}

/** Say what the step did that led to a position. @param {People} people @param {Position} position */
export function told(people, position) {
  const { event, fresh, roll, tile } = position;
  const [who, s] = subject(people, position.player);
  if (event === "over") return "The game is over.";
  if (event === "wait") return `${who} ${s ? "is" : "are"} about to roll ${counted(DICE - position.kept.length, "die", "dice")}.`;
  const did = roll.length ? `${who} roll${s} ${diceWords(roll)}` : `${who} keep${s} ${diceWords(fresh)}`;
  if (event === "roll") return `${did}.`;
  if (event === "keep") return `${did} and roll${s} on.`;
  if (event === "steal") return `${did} and steal${s} tile ${tile} from ${nameOf(people, position.victim)}.`;
  const end = position.grill.length ? "" : " The grill is empty, so the game is over.";
  if (event === "take") return `${did} and take${s} tile ${tile}.${end}`;
  return `${did}${roll.length ? "" : ` and stop${s}`}. Bust: ${position.cause}. ${losses(position)}${end}`;
}

/** Return a move as an imperative. @param {Position} position @param {string} move */
function moveWords(position, move) {
  const { face, action } = parts(move);
  const tile = tileGained(position, move);
  const then = { roll: "roll on", steal: `steal tile ${tile}`, stop: tile ? `take tile ${tile}` : "stop with a bust" };
  return `Keep ${diceWords(showing(position, face))} and ${then[action]}`;
}

/**
 * Return the two lines that stand in place of the buttons while no move is offered.
 * @param {People} people
 * @param {State} state
 */
export function headline(people, { position, pointed, face }) {
  const { event, tile, player, stacks } = position;
  const [who, s] = subject(people, player);
  const left = counted(DICE - position.kept.length, "die", "dice");
  const score = `${who} now ${s ? "has" : "have"} ${counted(wormsOn(...stacks[player]), "worm")}.`;
  if (pointed) return [`★ ${moveWords(position, pointed)}`, `That makes a total of ${totalOf(keptWith(position, parts(pointed).face))}.`];
  if (face) return [`You keep ${diceWords(showing(position, face))}`, ""];
  if (event === "over") return ["The game is over", ""];
  if (event === "bust") return [`Bust! ${capital(position.cause)}`, tile ? `${who} lose${s} ${counted(wormsOn(tile), "worm")}.` : `${who} get${s} no tile.`];
  if (event === "take") return [`Tile ${tile} is taken`, score];
  if (event === "steal") return [`Tile ${tile} is stolen`, score];
  return event === "roll" ? [`${left} rolled`, `${who} must keep one face.`] : [`${left} to roll`, `${who} ${position.kept.length ? `roll${s} on` : `begin${s} a turn`}.`];
}

/** Return the words that stand in place of the roll when a player has stopped. @param {Position} position */
export function gain({ event, tile, fresh }) {
  if (event === "bust") return fresh.length ? "No tile" : "";
  return tile ? `+${counted(wormsOn(tile), "worm")}` : "";
}

/**
 * Return the two lines of an action's button. Without a prospect, the action is not on offer.
 * @param {People} people
 * @param {State} state
 * @param {Action} action
 * @param {Prospect | undefined} prospect
 */
export function actionWords(people, { position, face }, action, prospect) {
  const left = DICE - keptWith(position, face).length;
  if (!prospect) return { roll: ["Roll on", face ? "no dice left" : ""], stop: ["Take", ""], steal: ["Steal", ""] }[action];
  const { bust, tile = 0, victim = 0, risk = 0 } = prospect;
  if (bust) return [action === "roll" ? "Roll and bust" : "Stop: bust", bust];
  if (action === "roll") return [`Roll ${counted(left, "die", "dice")}`, `${percent(risk)} risk of a bust`];
  if (action === "steal") return [`Steal ${tile}`, `from ${nameOf(people, victim)}`];
  return [`Take ${tile}`, `+${counted(wormsOn(tile), "worm")}`];
}

/** Name the choice of a face for a screen reader. @param {Position} position @param {Offer} offer @param {number} face */
export function choiceWords(position, offer, face) {
  const dice = diceWords(showing(position, face));
  const moves = movesOf(offer, face);
  if (!moves.length) return `${capital(dice)}: this face is already kept`;
  return `Keep ${dice} for a total of ${totalOf(keptWith(position, face))}${allBust(offer, moves) ? ", which must bust" : ""}`;
}

/** Say in the banner what the person can do now. @param {Offer} offer @param {number} face */
export function promptFor(offer, face) {
  if (!face) return allBust(offer, Object.keys(offer)) ? "Every move busts. Choose any dice." : "Choose the dice to keep.";
  const sound = movesOf(offer, face).filter((move) => !offer[move].bust);
  if (!sound.length) return allBust(offer, Object.keys(offer)) ? "This turn must end in a bust." : "These dice must bust. Choose others.";
  const options = sound.map((move) => {
    const { tile } = offer[move];
    return { roll: "roll on", stop: `take tile ${tile}`, steal: `steal tile ${tile}` }[parts(move).action];
  });
  const canChange = Object.keys(offer).some((move) => parts(move).face !== face);
  if (options.length === 1 && canChange) options.push("choose other dice");
  return `${capital(options.join(", ").replace(/, (?!.*,)/, " or "))}.`;
}

/** Return the line under the dice, which says what the turn needs or risks. @param {State} state */
export function note({ position, offer, face, pointed }) {
  const { event, grill, tile } = position;
  const kept = keptWith(position, face);
  if (event === "bust") return losses(position);
  if (event === "steal") return `A total of exactly ${tile} steals that tile.`;
  if (event === "take") return `A total of ${totalOf(kept)} takes ${tile === totalOf(kept) ? "that tile" : "the next lower tile on the grill"}.`;
  if (event === "over" || (pointed && !offer)) return "";
  const lacks = [!kept.includes(WORM) && "a worm", totalOf(kept) < grill[0] && `a total of ${grill[0]} or more`];
  const needs = lacks.some(Boolean) ? `Taking a tile needs ${lacks.filter(Boolean).join(" and ")}.` : "";
  const roll = offer?.[`${face} roll`];
  if (!roll) return needs;
  const { risk = 0, repeat = 0 } = roll;
  const rest = Math.round(100 * risk) - Math.round(100 * repeat);
  const top = topOf(position.stacks[position.player]);
  if (rest > 0 && !roll.bust) return `${percent(repeat)} of rolls have no new face, and another ${rest}% leave no way to a tile.`;
  return `${needs} ${top ? `A bust costs your tile ${top}.` : ""}`.trim();
}

/** Return the whole position as sentences for a screen reader. @param {People} people @param {State} state */
export function summary(people, { position, face }) {
  const { grill, stacks, roll } = position;
  const turned = TILES.filter((tile) => ![grill, ...stacks].flat().includes(tile));
  const kept = keptWith(position, face);
  const players = stacks.map((stack, seat) => {
    const [who, s] = subject(people, seat);
    const under = stack.length > 1 ? `, over ${listed(stack.slice(0, -1).reverse())}` : "";
    const holds = stack.length ? `${counted(wormsOn(...stack), "worm")}, with tile ${topOf(stack)} on top${under}` : "no tiles";
    return `${who} ${s ? "has" : "have"} ${holds}.`;
  });
  return [
    grill.length ? `On the grill: ${listed(grill)}.` : "The grill is empty.",
    ...(turned.length ? [`Turned over: ${listed(turned)}.`] : []),
    ...players,
    kept.length ? `Kept: ${diceWords(kept)}, for a total of ${totalOf(kept)}.` : "No dice are kept.",
    ...(roll.length ? [`Rolled: ${diceWords(roll)}.`] : []),
  ];
}
