// This module explains each rule when it first matters.
/** @import { Table } from "arena" */
/** @import { Position } from "./state.js" */
import { hitter, knockedOut, playing, reveals } from "./state.js";

export class Teacher {
  /** @type {Set<string>} */
  taught = new Set();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.safePlaces = table.rules.miss === "nearest" ? 1 : 2;
    this.isLoneSafe = table.rules.lone_button === "safe";
  }

  /**
   * Explain the first new rule that applies. A second tip would replace it before it was read.
   * @param {...[rule: string, applies: boolean, text: string]} tips
   */
  teach(...tips) {
    const tip = tips.find(([rule, applies]) => applies && !this.taught.has(rule));
    if (!tip) return;
    this.taught.add(tip[0]);
    this.table.teach(tip[0], tip[2]);
  }

  /** Say whether a miss can cost anyone a button in the round shown. @param {Position} at */
  missCosts(at) {
    return playing(at).length > this.safePlaces;
  }

  /** @param {Position} at */
  beforeMove(at) {
    const bets = at.phase === "first";
    const hasOneButton = at.due !== null && at.buttons[at.due] === 1;
    const risk = this.isLoneSafe && this.missCosts(at) ? "With only one, a miss cannot cost you a button." : "It costs nothing.";
    this.teach(
      ["dial", at.phase === "dial", "Everyone dials in secret, then bets on the sum of all dials. Your buttons are your lives."],
      ["bet", bets, "Guess the sum of all dials, yours included. Each hole takes only one button."],
      ["second", at.phase === "second", `A second bet is another chance to hit. ${risk}`],
      ["take", at.phase === "remove", "A hit lets you put an opponent's button out of the game. The last player with buttons wins."],
      ["lone", bets && hasOneButton, "With one button you place only one bet. Lose it, and you are out."],
      ["closed", bets && at.buttons.includes(0), "Fewer dials make a smaller sum, so the highest holes are closed."],
      ["token", bets, "Whoever holds the gold token goes first. The best bet of each round wins it."],
      ["bluff", bets, "A high bet suggests a high dial. It may also be a bluff."],
    );
  }

  /** @param {Position} at */
  afterStep(at) {
    const isHit = reveals(at) && hitter(at) >= 0;
    const isMiss = reveals(at) && !isHit;
    const safe = this.safePlaces === 1 ? "the nearest player is" : "the two nearest players are";
    const others = this.isLoneSafe ? "Anyone farther away with two bets" : "Anyone farther away";
    const someoneIsOut = at.lost !== null && at.due !== null && knockedOut(at).length > 0;
    this.teach(
      ["hit", isHit && at.due !== this.table.you, "A button on the sum is a hit. Its owner may put an opponent's button out of the game."],
      ["miss", isMiss && this.missCosts(at), `If nobody hits the sum, ${safe} safe. ${others} loses a button.`],
      ["duel", isMiss && !this.missCosts(at), "With two players, a miss costs nothing. Only a hit takes a button."],
      ["out", someoneIsOut, "A player with no buttons is out. The last one left wins."],
    );
  }
}
