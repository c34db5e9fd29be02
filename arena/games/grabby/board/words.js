// This module has the board's captions, labels and prompts.
/** @import { Table } from "arena" */
/** @import { Position, Sums } from "./state.js" */
import { isolated } from "arena";
import { distance, hasTwoDigitHoles, highestHole, hitter, isSummed, knockedOut, parse, playing, reveals, total } from "./state.js";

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
    return `${LIST.format(all)} ${rest.replace(/\{([\w ]*)\|([\w ]*)\}/g, form)}`;
  }

  /** Say what a step did. @param {Position} at */
  describe(at) {
    const end = this.about(this.lastOneIn(at), "{is|are} the last one in.") || "That was the last round.";
    const out = at.lost && this.about(knockedOut(at), "{is|are} out.");
    return joined(this.deed(at), reveals(at) && this.outcome(at), out, at.due === null && end);
  }

  /** @param {Position} at */
  lastOneIn(at) {
    const left = [...at.buttons.keys()].filter((seat) => at.buttons[seat]);
    return left.length === 1 ? left : [];
  }

  /** @param {Position} at */
  deed({ mover, action, secret, bets, lost, token, due }) {
    if (mover === null) return due === null ? "" : this.about([token], "{has|have} the token and go{es|} first.");
    const [face, [first, second]] = [secret[mover], bets[mover]];
    if (action === "dial") return this.about([mover], face === "?" ? "dial{s|} in secret." : `dial{s|} ${face} in secret.`);
    if (action === "bet") return this.about([mover], second === undefined ? `bet{s|} on ${first}.` : `also bet{s|} on ${second}.`);
    if (action === "pass") return this.about([mover], "place{s|} no second bet.");
    if (action === "spare" || !lost) return this.about([mover], "take{s|} nobody's button.");
    return `${this.about([mover], "take{s|} a button from")} ${this.name(lost[0])}.`;
  }

  /** @param {Position} at */
  outcome(at) {
    const sum = `The sum is ${total(at)}`;
    if (hitter(at) >= 0) return `${sum}. ${this.about([at.token], "hit{s|} it and get{s|} the token.")}`;
    const losses = this.about(at.lost ?? [], "{is|are} too far and lose{s|} a button{| each}.") || "Nobody loses a button.";
    const token = at.due !== null && this.about([at.token], "get{s|} the token.");
    return joined(`${sum}, a miss.`, losses, token);
  }

  /** Return the two headings above the sum: which round is shown, and how it stands. @param {Position} at */
  headings(at) {
    const number = at.shown && at.phase === "dial" ? at.round : at.round + 1;
    const limit = this.table.rules.max_rounds;
    const round = at.past ? "Previous round" : `Round ${number}${limit - number < LIMIT_IN_SIGHT ? ` of ${limit}` : ""}`;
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
    const played = (/** @type {number} */ seat) => `dialled ${at.shown[seat]} and bet on ${at.bets[seat].join(" and ")}.`;
    const round = isSummed(at)
      ? joined(...playing(at).map((seat) => this.about([seat], played(seat))), `The sum is ${total(at)}.`)
      : `The holes go from 0 to ${highestHole(playing(at).length)}.`;
    const next = at.due !== null && this.about([at.due], "move{s|} next.");
    return joined(...players, `${this.headings(at).join(". ")}.`, round, next);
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
      first: `Pick a hole to bet on. The sum can be ${lowest} to ${highest}.`,
      second: "Pick a second hole, or place no second bet.",
      remove: "You hit! Pick whose button to take, or spare them.",
    }[at.phase];
  }

  /** Say which keys make the moves. @param {Position} at */
  keys(at) {
    const holes = `Type a hole's number.${hasTwoDigitHoles(at) ? " For 1, add Enter." : ""}`;
    return { dial: "Type 0, 1, 2 or 3.", first: holes, second: holes, remove: "Type the number on a card." }[at.phase];
  }
}
