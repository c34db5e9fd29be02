// This module explains each rule when it matters. The page shows each tip only once.
/** @import { Table } from "arena" */
/** @import { Position } from "./state.js" */
import { hitter, knockedOut, playing, reveals } from "./state.js";

/** Say whether a miss can cost anyone a button in the round shown. @param {Table} table @param {Position} at */
const missCosts = ({ rules }, at) => rules.miss === "nearest" || playing(at).length > 2;

/** @param {Table} table @param {Position} at */
export function teachMove(table, at) {
  const { teach, rules } = table;
  if (at.phase === "dial") {
    teach("dial", "Everyone dials in secret, then bets on the sum of all dials. Your buttons are your lives.");
  } else if (at.phase === "second") {
    if (rules.lone_button === "safe" && missCosts(table, at)) {
      teach("second-risk", "A second bet is another chance to hit. With only one, a miss cannot cost you a button.");
    } else teach("second", "A second bet is another chance to hit. It costs nothing.");
  } else if (at.phase === "remove") {
    teach("take", "The button that you take leaves the game. The last player with buttons wins.");
  } else {
    teach("bet", "Guess the sum of all dials, yours included. Each hole takes only one button.");
    if (at.due !== null && at.buttons[at.due] === 1) teach("lone", "With one button you place only one bet. Lose it, and you are out.");
    if (at.buttons.includes(0)) teach("closed", "Fewer dials make a smaller sum, so the highest holes are closed.");
    if (at.round > 0) teach("token", "Whoever holds the gold token goes first. The best bet of each round wins it.");
    if (at.round > 1) teach("bluff", "A high bet suggests a high dial. It may also be a bluff.");
  }
}

/** @param {Table} table @param {Position} at */
export function teachStep(table, at) {
  const { teach, rules } = table;
  if (reveals(at) && hitter(at) >= 0) {
    if (at.due !== table.you) teach("hit", "A button on the sum is a hit. Its owner may put an opponent's button out of the game.");
  } else if (reveals(at) && missCosts(table, at)) {
    const safe = rules.miss === "nearest" ? "the nearest player is" : "the two nearest players are";
    const others = rules.lone_button === "safe" ? "Anyone farther away with two bets" : "Anyone farther away";
    // A browser remembers its tips, and the next game may have other options.
    teach(`miss-${rules.miss}-${rules.lone_button}`, `If nobody hits the sum, ${safe} safe. ${others} loses a button.`);
  } else if (reveals(at)) {
    teach("duel", "With two players, a miss costs nothing. Only a hit takes a button.");
  }
  if (at.lost && at.due !== null && knockedOut(at).length) teach("out", "A player with no buttons is out. The last one left wins.");
}
