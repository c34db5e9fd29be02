// This module shows the steps of a person's game on the board, with their captions.
/** @import { Step } from "../../report/page/boards.js" */
/** @import { Board } from "../../report/page/kit.js" */
/** @import { Narrator } from "./narrator.js" */
/** @import { Notes } from "./notes.js" */
/** @import { Pace } from "./pace.js" */
/** @import { Fault, News } from "./protocol.js" */
/** @import { Sheets } from "./sheets.js" */
import { BY_STAND_IN, ENDS_TURN, stillness } from "../../report/page/boards.js";
import { watchingTime } from "./pace.js";

/** A step rests for at least this many milliseconds after its motion. */
const REST = 350;

export class Playback {
  /** @type {any} This frame is on the board. */
  #frame;
  #faultsTold = 0;
  #isStopped = false;

  /** @param {{board: Board<any, any>, you: number, narrator: Narrator, notes: Notes, pace: Pace, sheets: Sheets}} table */
  constructor({ board, you, narrator, notes, pace, sheets }) {
    this.board = board;
    this.you = you;
    this.narrator = narrator;
    this.notes = notes;
    this.pace = pace;
    this.sheets = sheets;
  }

  /** Leave the board at rest, and play out no further step. */
  stop() {
    this.#isStopped = true;
    this.board.show(this.#frame);
  }

  /** Log a step, and return its caption. @param {Step} step @param {string} [move] */
  #record([seat, flags, frame], move) {
    const told = this.board.describe(frame);
    const caption = seat !== null && flags & BY_STAND_IN ? this.narrator.byStandIn(told, seat) : told;
    const marks = `seat seat${seat}${flags & ENDS_TURN ? " ends-turn" : ""}`;
    this.narrator.record(caption, marks, move);
    this.#frame = frame;
    return caption;
  }

  /** Tell of the faults that happened before this step. @param {Fault[]} faults @param {number} step */
  #tellFaults(faults, step) {
    for (const [seat, , message] of faults.slice(this.#faultsTold).filter(([, at]) => at < step)) {
      const text = `${this.narrator.short(seat)} ${message}. A fault forfeits the game, and a stand-in now plays for it at random.`;
      this.notes.tell("fault", text);
      this.narrator.record(text, "aside bad");
      this.#faultsTold++;
    }
  }

  /** Show the latest position at once. @param {News} news */
  jumpTo({ frames, steps, faults }) {
    frames.forEach((step, at) => {
      this.#tellFaults(faults, steps - frames.length + 1 + at);
      const caption = this.#record(step);
      if (at === frames.length - 1) this.narrator.caption(caption);
    });
    this.board.show(this.#frame);
  }

  /** Show each step for as long as it takes to understand. @param {News} news @param {string} [move] */
  async playOut({ frames, steps, faults, offer }, move) {
    const { pace, narrator } = this;
    let caption = null;
    for (const [at, step] of frames.entries()) {
      const [seat, flags, frame] = step;
      await pace.until(() => !this.sheets.current);
      if (this.#isStopped) return;
      this.#tellFaults(faults, steps - frames.length + 1 + at);
      // A deal that the person may not see is many steps that look alike, and needs to be told only once.
      if (seat === null && JSON.stringify(frame) === JSON.stringify(this.#frame)) continue;
      caption = this.#record(step, at ? undefined : move);
      if (pace.isSkipping) continue;
      narrator.turn(seat, Boolean(flags & BY_STAND_IN));
      // What a step leads to is told once the board has shown it.
      const whole = caption;
      const [deed] = stillness.matches ? [whole] : whole.split(/(?<=\.) /);
      narrator.caption(deed);
      const next = frames.at(at + 1);
      const motion = pace.during(this.board.advance(frame));
      if (deed !== whole) motion.then(() => narrator.caption(whole));
      // A board that has come to rest says who is next, and the banner must not contradict it.
      if (next && !(flags & ENDS_TURN)) motion.then(() => narrator.turn(next[0], Boolean(next[1] & BY_STAND_IN)));
      // The position in which the person is to move stays on the board, so it needs little time of its own.
      if (offer && !next && !(flags & ENDS_TURN)) await Promise.all([motion, pace.wait(seat === this.you ? 0 : 2 * REST)]);
      else {
        const isOwnMove = move !== undefined && !at && !(flags & ENDS_TURN);
        const time = isOwnMove ? 0 : watchingTime(caption, Boolean(flags & ENDS_TURN));
        await Promise.all([pace.wait(time), motion.then(() => pace.wait(REST))]);
        await pace.until(() => !this.notes.isUnread);
      }
      caption = null;
    }
    if (pace.isSkipping) this.board.show(this.#frame);
    if (caption !== null) narrator.caption(caption);
  }
}
