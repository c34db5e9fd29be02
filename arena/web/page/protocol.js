// This module asks the server about a person's game, and keeps asking while no answer comes.
/** @import { Step } from "../../report/page/boards.js" */
/** @import { Notes } from "./notes.js" */
import { post, Refusal } from "./post.js";

/** @typedef {[seat: number, step: number, message: string]} Fault */
/** @typedef {{moves: string[], details: any, hint: [move: string, words: string] | null}} Offer */
/** @typedef {{ranks: number[], scores: number[], capped: boolean, tie_break: string}} Result */
/**
 * News is how a game stands, with only what the person's seat may know.
 * @typedef {object} News
 * @property {string[]} players
 * @property {number} steps The game has had this many steps.
 * @property {Step[]} frames These are the latest steps, which the page has not seen.
 * @property {number | null} due This seat is to move.
 * @property {Fault[]} faults
 * @property {Offer | null} offer
 * @property {Result | null} result
 * @property {boolean} [stale] The move was not made, because the game had gone on elsewhere.
 */

const PATIENCE = 20_000;
const BUSY = 429;
const CLOSED = 404;

/** A Connection sends each request until it is answered. The server makes a repeated move only once. */
export class Connection {
  /**
   * @param {string} url
   * @param {Notes} notes
   * @param {() => void} onClosed This is called if the table no longer exists. No answer follows.
   */
  constructor(url, notes, onClosed) {
    this.url = url;
    this.notes = notes;
    this.onClosed = onClosed;
  }

  /**
   * Make a move or, without one, let the bots play. Return what has happened after the step `seen`.
   * @param {number} seen
   * @param {string} [move]
   * @returns {Promise<News>}
   */
  async ask(seen, move) {
    for (let failures = 0; ; failures++) {
      try {
        const news = await this.askOnce(seen, move);
        this.notes.withdraw("trouble");
        return news;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.status === CLOSED) return new Promise(() => this.close());
        if (error.status === BUSY) this.notes.withdraw("trouble");
        else await this.pause(error, move !== undefined, failures);
      }
    }
  }

  /** @param {number} seen @param {string} [move] @returns {Promise<News>} */
  askOnce(seen, move) {
    const form = new URLSearchParams({ step: String(seen), ...(move === undefined ? {} : { move }) });
    return post(`${this.url}/move`, form, AbortSignal.timeout(PATIENCE));
  }

  /** Return the news if there is any, without troubling the person. @param {number} seen */
  async check(seen) {
    try {
      const news = await this.askOnce(seen);
      return news.steps === seen ? null : news;
    } catch (error) {
      if (error instanceof Refusal && error.status === CLOSED) this.close();
      return null;
    }
  }

  close() {
    this.notes.withdraw("trouble");
    this.onClosed();
  }

  /**
   * Say what went wrong, and wait until it is worth trying again.
   * @param {Refusal} refusal
   * @param {boolean} hasMove
   * @param {number} failures
   */
  async pause(refusal, hasMove, failures) {
    const cause = refusal.status ? refusal.message : "The server cannot be reached.";
    const effect = hasMove ? "Your move is kept, and will be sent again." : "The game goes on when it answers.";
    const waiting = new AbortController();
    await new Promise((resolve) => {
      this.notes.trouble(`${cause} ${effect}`, () => resolve(null));
      addEventListener("online", resolve, { signal: waiting.signal });
      setTimeout(resolve, Math.min(1000 * 2 ** failures, 15_000));
    });
    waiting.abort();
  }

  /** Return the replay of the finished game, or throw a Refusal. @returns {Promise<any>} */
  async review() {
    try {
      return await post(`${this.url}/review`, new URLSearchParams());
    } catch (error) {
      if (error instanceof Refusal && error.status === BUSY) return this.review();
      throw error;
    }
  }
}
