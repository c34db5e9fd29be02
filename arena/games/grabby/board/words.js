// This module has everything that the board says: captions, labels, prompts and tips.
/** @import { Table } from "arena" */
/** @import { Position, Sums } from "./state.js" */
import { isolated } from "arena";
import { distance, highestHole, hitter, isSummed, knockedOut, parse, playing, reveals, total } from "./state.js";

const LIST = new Intl.ListFormat("en-GB");
const PHASES = { dial: "Secret dials", first: "First bets", second: "Second bets", remove: "" };
const LIMIT_IN_SIGHT = 20;

/** @param {number} count */
const buttons = (count) => `${count} button${count === 1 ? "" : "s"}`;
/** @param {...(string | false | null)} sentences */
const joined = (...sentences) => sentences.filter(Boolean).join(" ");

export class Words {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** Return a player as the object of a sentence. @param {number} seat */
  name(seat) {
    return seat === this.table.you ? "you" : isolated(this.table.names[seat]);
  }

  /**
   * Return a sentence about some players. In `rest`, "{is|are}" and "{s|}" give a verb's two forms.
   * @param {number[]} seats
   * @param {string} rest
   */
  about(seats, rest) {
    if (!seats.length) return "";
    const others = seats.filter((seat) => seat !== this.table.you).map((seat) => this.name(seat));
    const all = others.length < seats.length ? ["You", ...others] : others;
    const form = all.length === 1 && others.length === 1 ? "$1" : "$2";
    return `${LIST.format(all)} ${rest.replace(/\{(\w*)\|(\w*)\}/g, form)}`;
  }

  /** Say what a step did. @param {Position} at */
  describe(at) {
    const over = at.due === null && (this.about(this.lastOneIn(at), "alone {has|have} buttons left.") || "That was the last round.");
    const out = at.lost && this.about(knockedOut(at), "{is|are} out.");
    return joined(this.deed(at), reveals(at) && this.outcome(at), out, over);
  }

  /** @param {Position} at */
  lastOneIn(at) {
    const left = [...at.buttons.keys()].filter((seat) => at.buttons[seat]);
    return left.length === 1 ? left : [];
  }

  /** @param {Position} at */
  deed({ mover, action, secret, bets, lost, token, due }) {
    if (mover === null) return due === null ? "" : this.about([token], "{has|have} the token and go{es|} first.");
    if (action === "dial") return this.about([mover], `dial{s|} ${secret[mover] === "?" ? "" : `${secret[mover]} `}in secret.`);
    if (action === "bet") return this.about([mover], `${bets[mover].length > 1 ? "also " : ""}bet{s|} on ${bets[mover].at(-1)}.`);
    if (action === "pass") return this.about([mover], "place{s|} no second bet.");
    if (action === "spare" || !lost) return this.about([mover], "take{s|} nobody's button.");
    return `${this.about([mover], "take{s|} a button from")} ${this.name(lost[0])}.`;
  }

  /** @param {Position} at */
  outcome(at) {
    if (hitter(at) >= 0) return `The dials add up to ${total(at)}. ${this.about([at.token], "hit{s|} the sum and get{s|} the token.")}`;
    const losses = this.about(at.lost ?? [], "{is|are} too far and lose{s|} a button.") || "Nobody loses a button.";
    const token = at.due !== null && this.about([at.token], "get{s|} the token.");
    return joined(`The dials add up to ${total(at)}, a miss.`, losses, token);
  }

  /** Return the two headings above the sum: which round is shown, and how it stands. @param {Position} at */
  headings(at) {
    const number = at.shown && at.phase === "dial" ? at.round : at.round + 1;
    const limit = this.table.rules.max_rounds;
    const round = at.past ? "Last round" : `Round ${number}${limit - number < LIMIT_IN_SIGHT ? ` of ${limit}` : ""}`;
    if (!isSummed(at)) return [round, at.shown ? "Adding up" : PHASES[at.phase]];
    return [round, hitter(at) < 0 ? `Miss: nobody bet on ${total(at)}` : `Hit by ${this.name(hitter(at))}`];
  }

  /**
   * Return a few words for a player's card, and whether they are good or bad news.
   * @param {Position} at
   * @param {number} seat
   * @returns {[text: string, tone?: "good" | "bad"]}
   */
  status(at, seat) {
    const hit = hitter(at);
    if (at.lost && at.due === null && this.lastOneIn(at).includes(seat)) return ["Last one in", "good"];
    if (seat === hit) return [at.action === "spare" ? "Hit, took none" : "Hit the sum", "good"];
    if (hit >= 0 && at.lost?.includes(seat)) return ["Button taken", "bad"];
    if (hit < 0 && isSummed(at) && playing(at).includes(seat)) {
      const away = `${distance(at, seat)} away`;
      if (!at.lost) return [away];
      if (at.lost.includes(seat)) return [`${away}: too far`, "bad"];
      const isLone = this.table.rules.lone_button === "safe" && at.bets[seat].length === 1;
      return [seat === at.token ? `${away}: nearest` : isLone ? "One bet: safe" : `${away}: safe`, "good"];
    }
    if (seat === at.mover && at.action === "pass" && !at.shown) return ["No second bet"];
    return [seat !== at.due ? "" : seat === this.table.you ? "Your turn" : "To move"];
  }

  /** Return the whole position as sentences, for a screen reader. @param {Position} at */
  summary(at) {
    const players = at.buttons.map((left, seat) => {
      const face = at.secret[seat];
      const facts = [left ? `{has|have} ${buttons(left)}` : "{is|are} out"];
      if (seat === at.token) facts.push("hold{s|} the token");
      if (face !== "-" && at.phase !== "remove") facts.push(`{has|have} dialled ${face === "?" ? "in secret" : face}`);
      if (!at.shown && at.bets[seat].length) facts.push(`bet{s|} on ${at.bets[seat].join(" and ")}`);
      return this.about([seat], `${facts.join(", ")}.`);
    });
    const shown = playing(at).map((seat) => this.about([seat], `dialled ${at.shown[seat]} and bet on ${at.bets[seat].join(" and ")}.`));
    const round = isSummed(at) ? joined(...shown, `The sum is ${total(at)}.`) : `The holes go from 0 to ${highestHole(shown.length)}.`;
    return joined(...players, `${this.headings(at).join(". ")}.`, round, at.due !== null && this.about([at.due], "move{s|} next."));
  }

  /** Return a move in words. @param {Position} at @param {string} move */
  label(at, move) {
    const { action, number } = parse(move);
    if (action === "dial") return `Dial ${number}`;
    if (action === "bet") return `Bet on ${number}`;
    if (action === "remove") return `Take ${at.buttons[number] > 1 ? "a" : "the last"} button from ${this.name(number)}`;
    return at.phase === "remove" ? "Spare them" : "No second bet";
  }

  /** @param {Position} at @param {Sums} sums */
  prompt(at, [lowest, highest]) {
    return {
      dial: "Turn your secret dial to 0, 1, 2 or 3.",
      first: `Pick a hole to bet on the sum. It is from ${lowest} to ${highest}.`,
      second: "Pick a second hole, or place no second bet.",
      remove: "You hit the sum! Pick whose button to take.",
    }[at.phase];
  }

  /** Say which keys make the moves. @param {Position} at */
  keys(at) {
    const holes = highestHole(at.buttons.length) > 9 ? "Type a hole's number. For hole 1, add Enter." : "Type a hole's number.";
    return { dial: "Type 0, 1, 2 or 3.", first: holes, second: holes, remove: "Type the number on a card." }[at.phase];
  }

  /** Return the rules that matter for the person's move, the most urgent first. @param {Position} at */
  tipsForMove(at) {
    const isLoneSafe = this.table.rules.lone_button === "safe" && this.missCosts(at);
    /** @type {Record<string, string | false>} */
    const tips = {
      dial: at.phase === "dial" && "Everyone dials in secret, then bets on the sum of all dials. Your buttons are your lives.",
      bet: at.phase === "first" && "Guess the sum of all dials, yours included. Each hole takes only one button.",
      second: at.phase === "second" && `A second bet is another chance to hit. ${isLoneSafe ? "With only one, a miss cannot cost you a button." : "It costs nothing."}`,
      take: at.phase === "remove" && "A hit lets you put one opponent's button out of the game. The last player with buttons wins.",
      lone: at.phase === "first" && at.due !== null && at.buttons[at.due] === 1 && "With one button you place only one bet. Lose it, and you are out.",
      closed: at.phase === "first" && at.buttons.includes(0) && "Fewer dials make a smaller sum, so the highest holes are closed.",
      token: at.phase === "first" && "Whoever holds the gold token goes first. It goes to the best bet of each round.",
      bluff: at.phase === "first" && "Bets give dials away: a high bet suggests a high dial. It may also be a bluff.",
    };
    return tips;
  }

  /** Say whether a miss can cost anyone a button in the round shown. @param {Position} at */
  missCosts(at) {
    return this.table.rules.miss === "nearest" || playing(at).length > 2;
  }

  /** Return the rules that explain a step, the most urgent first. @param {Position} at */
  tipsForStep(at) {
    const { miss, lone_button: lone } = this.table.rules;
    const isMiss = reveals(at) && hitter(at) < 0;
    const safe = miss === "nearest" ? "the nearest player is" : "the two nearest players are";
    /** @type {Record<string, string | false>} */
    const tips = {
      hit: reveals(at) && !isMiss && at.due !== this.table.you && "A button on the sum is a hit. Its owner may put one opponent's button out of the game.",
      miss: isMiss && this.missCosts(at) && `If nobody hits the sum, ${safe} safe. Anyone farther away ${lone === "safe" ? "with two bets " : ""}loses a button.`,
      duel: isMiss && !this.missCosts(at) && "With two players, a miss costs nothing. Only a hit takes a button.",
      out: !!at.lost && at.due !== null && knockedOut(at).length > 0 && "A player with no buttons is out. The last one left wins.",
    };
    return tips;
  }
}
