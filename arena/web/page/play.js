// This module runs a person's game: it plays out each step, offers the moves, and shows the end.
/** @import { Fault, News, Offer, Result } from "./protocol.js" */
import { openBoard } from "../../report/page/boards.js";
import { byId, embedded } from "../../report/page/dom.js";
import { withNames } from "../../report/page/kit.js";
import { Review, writeResult } from "./ending.js";
import { Gestures } from "./gestures.js";
import { Narrator } from "./narrator.js";
import { Notes } from "./notes.js";
import { Pace } from "./pace.js";
import { Playback } from "./playback.js";
import { Connection } from "./protocol.js";
import { Sheets, startMenu } from "./sheets.js";

/** The banner mentions a wait for the server only if it lasts longer than this many milliseconds. */
const NOTICEABLE = 500;
const STALE = "This game went on in another tab, so your move here was not made. This is how it stands now.";

class LiveTable {
  /** @type {{offer: Offer, choose: (move: string) => void} | null} */
  #open = null;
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
    this.playback = new Playback(this);
    startMenu(this.notes);
    byId("table-ask").addEventListener("click", () => this.#hint());
    byId("table-skip").addEventListener("click", () => this.#skip());
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Play the game from the position in `news` to its end. @param {News} news */
  async run(news) {
    /** @type {Promise<News> | null} */
    let coming = null;
    this.#enter("watching");
    this.playback.jumpTo(news);
    while (!news.result) {
      const seen = news.steps;
      const answer = news.offer ? await this.#offer(news.offer, seen) : {};
      news = answer.news ?? (await this.#awaitNews(coming ?? this.connection.ask(seen, answer.move), news, answer.move));
      // The bots play on while the steps so far are being shown.
      coming = news.offer || news.result ? null : this.connection.ask(news.steps);
      if (news.result) this.review.fetch();
      if (news.stale) this.notes.tell("notice", STALE);
      if (news.stale || answer.news || news.steps - news.frames.length > seen) this.playback.jumpTo(news);
      else await this.playback.playOut(news, answer.move);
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
    this.playback.stop();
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
