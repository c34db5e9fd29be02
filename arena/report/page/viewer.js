// This module steps through one finished game, in the markup of viewer.html.
/** @import { Board } from "./kit.js" */
/** @import { Reading } from "./remarks.js" */
/** @import { Mistake, Replay } from "./replay.js" */
/** @import { GameLinks } from "./viewer_panels.js" */
import { ENDS_TURN, openBoard } from "./boards.js";
import { fragment } from "./dom.js";
import { centreMoves, listMoves, stepWords } from "./move_list.js";
import { frameAt, lastStep, likelyReader, mistakesOf, turningPoint } from "./replay.js";
import { writeAddress } from "./viewer_address.js";
import { connectControls } from "./viewer_controls.js";
import { drawPanels, drawRemark, drawTitle, markStep } from "./viewer_panels.js";
import { field, part, recall, remember } from "./viewer_parts.js";

/** At normal speed, a step lasts at least this many milliseconds, and rests this long after its motion. */
const [SHORTEST_STEP, REST] = [1100, 450];

/**
 * A Host is the page around a viewer.
 * @typedef {object} Host
 * @property {(step: number) => string} [address] This returns the fragment that leads to a step.
 * @property {(step: number, hash: string) => void} [outside] This loads the part of a long game that has
 *   this step, and then opens the fragment `hash`.
 * @property {(game: Replay) => GameLinks} [linkOf]
 */

const pace = () => Number(field("speed").value);

export class Viewer {
  /** @type {Replay | null} */
  game = null;
  step = 0;
  /** Like the board, this is set by `open`. */
  reading = /** @type {Reading} */ ({});
  #board = /** @type {Board<any, any>} */ ({});
  #host;
  /** This is the mistake that is being explained. @type {Mistake | undefined} */
  #mistake;
  /** This is true while the board shows its frame and nothing else: no motion and no marked move. */
  #isPlain = false;
  #drawings = 0;
  #openedAt = 0;
  /** This stands for the playback that is under way. @type {object | null} */
  #playback = null;

  /** @param {Host} host */
  constructor(host = {}) {
    this.#host = host;
    part("copy-link").hidden = !host.address;
    connectControls(this);
  }

  /**
   * Show a game. Without a step, it opens on what mattered most to a reader whom the caller or the
   * link's `seat` names, and otherwise on a fault or at the start. The link's `hide` hides the result.
   * @param {Replay} game
   * @param {number | null} [step]
   * @param {{reader?: number | null, you?: number | null}} [seats]
   */
  open(game, step, { reader, you = null } = {}) {
    this.pause();
    const link = this.#host.address ? fragment() : new URLSearchParams();
    for (const id of ["notation", "hide-result"]) recall(id);
    if (link.has("hide")) {
      field("hide-result").checked = link.get("hide") !== "0";
      remember("hide-result");
    }
    // A person knows how their own game ended.
    /** @type {HTMLElement} */ (part("hide-result").parentElement).hidden = you !== null;
    const hidesResult = you === null && field("hide-result").checked;
    const mistakes = mistakesOf(game, you);
    const chosen = [reader, parseInt(link.get("seat") ?? "", 10), you].find((seat) => typeof seat === "number" && seat in game.players) ?? null;
    const mattered = chosen === null ? game.faults[0]?.[1] : turningPoint(game, mistakes, chosen);
    const asked = Number.isInteger(step) ? Number(step) : hidesResult ? 0 : (mattered ?? game.first);
    this.game = game;
    this.reading = { game, mistakes, you, hidesResult, reader: chosen ?? likelyReader(game, mistakes, asked), showsNotation: field("notation").checked };
    const duration = (/** @type {number} */ time) => time * pace();
    this.#board = openBoard(game.game, { element: part("board"), names: game.players, rules: game.rules, you, duration });
    drawTitle(game, this.#host.linkOf?.(game));
    drawPanels(this.reading, Boolean(this.#host.outside));
    this.#openedAt = this.step = Math.max(game.first, Math.min(lastStep(game), asked));
    this.#show(this.step);
    this.go(asked);
    // The page sets its own scroll position after this call.
    if (part("verdict").className) requestAnimationFrame(() => this.#reveal());
  }

  /** This is the first step that the page can reach. */
  get earliest() {
    return this.#host.outside ? 0 : this.reading.game.first;
  }

  get latest() {
    return this.#host.outside ? this.reading.game.steps : lastStep(this.reading.game);
  }

  /** Return the fragment that shows a step as it is being read now. */
  link(step = this.step) {
    const { game, hidesResult, reader } = this.reading;
    const link = new URLSearchParams(this.#host.address?.(step).slice(1));
    for (const key of ["step", "seat", "hide"]) link.delete(key);
    if (hidesResult) link.set("hide", "1");
    else if (game.aim) link.set("seat", String(reader));
    link.set("step", String(step));
    return `#${link}`;
  }

  /** Stop playing, and go to a step. @param {number} wanted @param {Mistake} [mistake] */
  go(wanted, mistake) {
    this.pause();
    const step = Math.max(this.earliest, Math.min(this.latest, wanted));
    if (!frameAt(this.reading.game, step)) this.#host.outside?.(step, this.link(step));
    else if (step !== this.step || mistake) this.#show(step, mistake);
  }

  /** Go to a seat's mistake or fault, and bring its explanation into view. @param {number} step */
  explain(step, reader = this.reading.reader) {
    if (reader !== this.reading.reader) this.change({ reader });
    this.go(step, this.reading.mistakes.find((mistake) => mistake.step === step));
    this.#reveal();
  }

  /** Show the better move, or else what the move that was played did. @param {boolean} isBetter */
  compare(isBetter) {
    const mistake = this.#mistake;
    if (!mistake) return;
    if (mistake.seat !== this.reading.reader) this.change({ reader: mistake.seat });
    this.go(mistake.step + (isBetter ? 0 : 1), mistake);
  }

  nextTurn() {
    const { game } = this.reading;
    const turnEnd = game.frames.findIndex(([, flags], at) => game.first + at > this.step && flags & ENDS_TURN);
    this.go(turnEnd < 0 ? lastStep(game) + 1 : game.first + turnEnd);
  }

  /** Go to the reader's next mistake, or after the last one to the first. */
  nextMistake() {
    const steps = this.#ownMistakes().map(({ step }) => step).sort((one, other) => one - other);
    this.explain(steps.find((step) => step > this.step) ?? steps[0]);
  }

  /** Read the same step in another way. @param {Partial<Reading>} changes */
  change(changes) {
    Object.assign(this.reading, changes);
    drawPanels(this.reading, Boolean(this.#host.outside));
    this.#show(this.step);
  }

  /** @param {boolean} hidesResult */
  hideResult(hidesResult) {
    const givesAway = this.step === this.#openedAt || this.step === this.reading.game.steps;
    this.change({ hidesResult });
    if (hidesResult && givesAway) this.go(this.earliest);
  }

  pause() {
    this.#playback = null;
    part("play").textContent = "Play";
    part("caption").ariaLive = "polite";
  }

  /** Pause, or else play each step to the end. */
  async toggle() {
    if (this.#playback) return this.pause();
    const { game } = this.reading;
    if (this.step === this.latest) {
      this.go(this.earliest);
      if (this.step !== this.earliest) return;
    }
    const playback = (this.#playback = {});
    part("play").textContent = "Pause";
    if (pace() < 1) part("caption").ariaLive = "off";
    while (this.step < lastStep(game)) {
      const started = performance.now();
      await this.#show(this.step + 1);
      if (this.#playback !== playback) return;
      const rest = Math.max(REST * pace(), SHORTEST_STEP * pace() - (performance.now() - started));
      const afterTurn = frameAt(game, this.step)[1] & ENDS_TURN ? REST * pace() : 0;
      if (this.step < this.latest) await new Promise((resolve) => setTimeout(resolve, rest + afterTurn));
      if (this.#playback !== playback) return;
    }
    this.go(this.step + 1);
  }

  #ownMistakes() {
    const { mistakes, reader, hidesResult } = this.reading;
    return hidesResult ? [] : mistakes.filter(({ seat }) => seat === reader);
  }

  /** Return the mistake to explain at a step: the one that the reader is about to make, or the one just made. @param {number} step */
  #mistakeAt(step) {
    const { game, mistakes, hidesResult } = this.reading;
    if (hidesResult || step === game.steps || game.faults.some(([, at]) => at === step)) return undefined;
    const coming = this.#playback ? undefined : this.#ownMistakes().find((mistake) => mistake.step === step);
    return coming ?? mistakes.find((mistake) => mistake.step === step - 1);
  }

  /** Show a step that the page holds, and return once its motion is over. @param {number} step */
  async #show(step, mistake = this.#mistakeAt(step)) {
    const [{ reading }, board] = [this, this.#board];
    const { game, hidesResult } = reading;
    const [isNext, drawing] = [step === this.step + 1, ++this.#drawings];
    [this.step, this.#mistake] = [step, mistake];
    part("caption").replaceChildren(...stepWords(reading, board, step));
    drawRemark(reading, step, mistake, step === this.latest);
    markStep(reading, step);
    listMoves(reading, board, step);
    centreMoves();
    const [isFirst, isLast] = [step === this.earliest, step === this.latest];
    const unusable = { first: isFirst, back: isFirst, next: isLast, turn: isLast, last: isLast || hidesResult, mistake: !this.#ownMistakes().length };
    for (const [id, isUnusable] of Object.entries(unusable)) part(id).ariaDisabled = String(isUnusable);
    if (this.#host.address && part("stage").offsetParent) writeAddress(this.link());

    if (!isNext || !this.#isPlain) board.show(frameAt(game, isNext ? step - 1 : step)[2]);
    if (isNext) {
      this.#isPlain = false;
      await board.advance(frameAt(game, step)[2]);
      if (drawing !== this.#drawings) return;
    }
    this.#isPlain = mistake?.step !== step;
    if (mistake?.step === step) board.point(mistake.better.move);
  }

  /** Scroll as little as brings the board and the remark into view. The remark matters more. */
  #reveal() {
    for (const id of ["board", "verdict"]) part(id).scrollIntoView({ block: "nearest" });
  }
}
