// This module decides how long each step stays on the screen.
import { recall } from "./preferences.js";

/** @type {Record<string, number>} */
const SPEEDS = { slow: 1.6, normal: 1, fast: 0.4 };

/** Return how many milliseconds a step needs to be understood. @param {string} caption @param {boolean} endsTurn */
export const watchingTime = (caption, endsTurn) => Math.min(450 + 16 * caption.length, 2400) + (endsTurn ? 400 : 0);

export class Pace {
  isSkipping = false;
  /** @type {Set<() => void>} */
  #waiters = new Set();

  /** @param {number} milliseconds */
  scaled(milliseconds) {
    return this.isSkipping ? 0 : milliseconds * (SPEEDS[recall("speed", "normal")] ?? 1);
  }

  skip() {
    this.isSkipping = true;
    this.changed();
  }

  /** Have everything that waits look at its condition again. */
  changed() {
    for (const check of [...this.#waiters]) check();
  }

  /** Wait until a condition holds, or until the person skips. @param {() => boolean} isMet @returns {Promise<void>} */
  until(isMet) {
    return new Promise((resolve) => {
      const check = () => {
        if (!this.isSkipping && !isMet()) return;
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  /** Wait for a promise, or until the person skips. @param {Promise<unknown>} promise */
  during(promise) {
    let isSettled = false;
    promise.catch(reportError).then(() => {
      isSettled = true;
      this.changed();
    });
    return this.until(() => isSettled);
  }

  /** @param {number} milliseconds */
  wait(milliseconds) {
    return this.during(new Promise((resolve) => setTimeout(resolve, this.scaled(milliseconds))));
  }
}
