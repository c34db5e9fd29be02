// This module runs a person's game: it plays out each step, offers the moves, and shows the end.
/** @import { Step } from "../../report/page/boards.js" */
/** @import { Fault, News, Offer, Result } from "./protocol.js" */
import { BY_STAND_IN, ENDS_TURN, openBoard } from "../../report/page/boards.js";
import { byId, embedded } from "../../report/page/dom.js";
import { withNames } from "../../report/page/kit.js";
import { Review, writeResult } from "./ending.js";
import { Gestures } from "./gestures.js";
import { Narrator } from "./narrator.js";
import { Notes } from "./notes.js";
import { Pace, watchingTime } from "./pace.js";
import { Connection } from "./protocol.js";
import { Sheets, startMenu } from "./sheets.js";

/** The banner mentions a wait for the server only if it lasts longer than this many milliseconds. */
const NOTICEABLE = 500;
/** A step rests for at least this many milliseconds after its motion. */
const REST = 350;
const STALE = "This game went on in another tab, so your move here was not made. This is how it stands now.";

class LiveTable {
  /** @type {{offer: Offer, choose: (move: string) => void} | null} */
  #open = null;
  /** @type {any} This frame is on the board. */
  #frame;
  #faultsTold = 0;
  #state = "watching";

  /** @param {{url: string, game: string, rules: any, you: number, news: News}} start */
  constructor({ url, game, rules, you, news }) {
    this.you = you;
    this.names = news.players;
    this.box = byId("table-board");
    this.gestures = new Gestures();
    this.pace = new Pace();
    this.narrator = new Narrator(this.names, you);
    this.notes = new Notes(game, {
      onTip: (text) => this.narrator.record(`Tip: ${text}`, "aside"),
      onChange: () => this.pace.changed(),
      onDismiss: () => {
        if (byId("table-note-button").hidden) this.#focusBoard();
        this.gestures.changed();
      },
    });
    this.sheets = new Sheets(this.gestures, (name) => this.#sheetChanged(name));
    this.connection = new Connection(url, this.notes, () => this.#closed());
    this.review = new Review(this.connection, you, () => {
      this.sheets.close();
      this.gestures.stop();
    });
    this.board = openBoard(game, {
      element: this.box,
      names: this.names,
      rules,
      you,
      duration: (time) => this.pace.scaled(time),
      prompt: (text) => this.#open && this.narrator.prompt(text),
      teach: (rule, text) => this.pace.isSkipping || this.notes.teach(rule, text),
      play: (move) => this.#open?.offer.moves.includes(move) && this.#open.choose(move),
    });
    startMenu(this.notes);
    byId("table-ask").addEventListener("click", () => this.#hint());
    byId("table-skip").addEventListener("click", () => this.#skip());
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Play the game from the position in `news` to its end. @param {News} news */
  async run(news) {
    /** @type {Promise<News> | null} */
    let coming = null;
    this.#jumpTo(news);
    while (!news.result) {
      const seen = news.steps;
      const answer = news.offer ? await this.#offer(news.offer, seen) : {};
      news = answer.news ?? (await this.#awaitNews(coming ?? this.connection.ask(seen, answer.move), news, answer.move));
      // The bots play on while the steps so far are being shown.
      coming = news.offer || news.result ? null : this.connection.ask(news.steps);
      if (news.result) this.review.fetch();
      if (news.stale) this.notes.tell("notice", STALE);
      if (news.stale || answer.news || news.steps - news.frames.length > seen) this.#jumpTo(news);
      else await this.#playOut(news, answer.move);
    }
    this.#end(news.result, news.faults);
  }

  /** @param {"watching" | "offer" | "over" | "closed"} state */
  #enter(state) {
    byId("table").dataset.state = this.#state = state;
    byId("table-ask").ariaDisabled = String(state !== "offer");
    byId("table-skip").ariaDisabled = String(state !== "watching");
    if (state !== "watching") this.pace.isSkipping = false;
    this.narrator.clearHint();
  }

  /** Wait for the server, and say so if that takes long. @param {Promise<News>} coming @param {News} last @param {string} [move] */
  async #awaitNews(coming, { due, steps }, move) {
    const say = () => {
      if (this.#state === "closed") return;
      if (move !== undefined) this.narrator.banner("Your move is on its way.", "Please wait.", this.you);
      else if (due === null || due === this.you) this.narrator.banner(steps ? "The game goes on." : "The game begins.", "Please wait.");
      else this.narrator.banner(`${this.narrator.short(due)}’s turn.`, "It is thinking.", due);
    };
    const timer = setTimeout(say, byId("table-turn").textContent ? NOTICEABLE : 0);
    const news = await coming;
    clearTimeout(timer);
    return news;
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
  #jumpTo({ frames, steps, faults }) {
    this.#enter("watching");
    frames.forEach((step, at) => {
      this.#tellFaults(faults, steps - frames.length + 1 + at);
      const caption = this.#record(step);
      if (at === frames.length - 1) this.narrator.caption(caption);
    });
    this.board.show(this.#frame);
  }

  /** Show each step for as long as it takes to understand. @param {News} news @param {string} [move] */
  async #playOut({ frames, steps, faults, offer }, move) {
    const { pace, narrator } = this;
    let caption = null;
    for (const [at, step] of frames.entries()) {
      const [seat, flags, frame] = step;
      await pace.until(() => !this.sheets.current);
      if (this.#state === "closed") return;
      this.#tellFaults(faults, steps - frames.length + 1 + at);
      caption = this.#record(step, at ? undefined : move);
      if (pace.isSkipping) continue;
      narrator.turn(seat, Boolean(flags & BY_STAND_IN));
      narrator.caption(caption);
      const next = frames.at(at + 1);
      const motion = pace.during(this.board.advance(frame));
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

  /**
   * Offer the moves. Return the one that is chosen, or the news that another tab has moved.
   * @param {Offer} offer
   * @param {number} seen
   * @returns {Promise<{move?: string, news?: News}>}
   */
  async #offer(offer, seen) {
    const listening = new AbortController();
    /** @type {{move?: string, news?: News}} */
    const answer = await new Promise((resolve) => {
      this.#open = { offer, choose: (move) => resolve({ move }) };
      const check = () => document.hidden || this.connection.check(seen).then((news) => news && resolve({ news }));
      for (const kind of ["focus", "visibilitychange"]) addEventListener(kind, check, { signal: listening.signal });
      this.#enter("offer");
      this.narrator.banner("Your turn.", "Choose a move.", this.you, true);
      // A board takes the focus only if nothing else has it.
      for (const id of ["table-ask", "table-skip"]) byId(id).blur();
      this.gestures.appeared(this.box);
      this.board.offer(offer.moves, offer.details);
    });
    listening.abort();
    this.#open = null;
    this.gestures.changed();
    this.notes.withdraw("tip", "notice");
    this.#enter("watching");
    this.narrator.turn(this.you, false);
    return answer;
  }

  #hint() {
    if (!this.#open) return;
    const { hint } = this.#open.offer;
    if (!hint) return this.narrator.hint("There is none, because this game has no bot that can advise you.", "");
    this.board.point(hint[0]);
    this.narrator.hint(`${withNames(hint[1], this.names)}.`, hint[0]);
  }

  #skip() {
    if (this.#state !== "watching") return;
    this.pace.skip();
    this.notes.withdraw("tip");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || byId("table").hidden) return;
    const key = event.key.toLowerCase();
    if (key === "h") {
      this.#focusBoard(); // The board passes the focus on to the hint, which Enter then plays.
      this.#hint();
    } else if (key === "s") this.#skip();
    else if (key === "?") this.sheets.open("rules");
    else return;
    event.preventDefault();
  }

  #focusBoard() {
    const control = /** @type {HTMLElement | null} */ (this.box.querySelector("[data-choice], [data-move]"));
    if (!this.box.contains(document.activeElement)) control?.focus({ preventScroll: true });
  }

  /** The log has no room beside the board on a phone, so it visits a dialog. @param {string | null} name */
  #sheetChanged(name) {
    const home = byId(name === "history" ? "table-history" : "table-side");
    if (this.narrator.log.parentElement !== home) {
      home.insertBefore(this.narrator.log, home.querySelector(".table-keys"));
      this.narrator.scrollToEnd();
    }
    this.pace.changed();
  }

  /** Put a button that opens this dialog in the place of Hint and Skip, and open it. @param {string} name @param {string} label */
  #conclude(name, label) {
    const button = byId("table-open-result");
    for (const id of ["table-ask", "table-skip", "table-leave"]) byId(id).hidden = true;
    Object.assign(button, { hidden: false, textContent: label }).dataset.open = name;
    this.notes.withdraw("tip", "notice");
    this.sheets.close();
    button.focus({ preventScroll: true });
    this.sheets.open(name);
    this.gestures.appeared(byId(`table-${name}`));
  }

  #closed() {
    if (this.#state === "closed") return;
    this.#open = null;
    this.#enter("closed");
    this.board.show(this.#frame);
    this.narrator.banner("This table has closed.", "You can play again.");
    this.#conclude("closed", "Play again");
  }

  /** @param {Result} result @param {Fault[]} faults */
  #end(result, faults) {
    this.#enter("over");
    const title = writeResult(result, faults, this.names, this.you);
    this.narrator.banner("The game is over.", title.replace(/[^!]$/, "$&."), result.ranks.indexOf(1));
    this.#conclude("result", "Result");
  }
}

export function startTable() {
  const start = embedded("table-start");
  return new LiveTable(start).run(start.news);
}
