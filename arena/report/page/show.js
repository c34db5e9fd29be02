// This module steps through the slides of show.html. The browser's history keeps the place through a reload.
/** @import { Replay } from "./replay.js" */
import { byId } from "./dom.js";
import { motionOf } from "./show_match.js";

/** A presenter's remote sends the page keys or the arrows. */
const FORWARD = [" ", "Enter", "ArrowRight", "ArrowDown", "PageDown"];
const BACKWARD = ["Backspace", "ArrowLeft", "ArrowUp", "PageUp"];
const [FASTER, SLOWEST, FASTEST] = [1.5, 3, 0.1];

export class Show {
  #stage = byId("slide");
  #slides = /** @type {HTMLTemplateElement[]} */ ([...byId("slides").children]);
  #at = 0;
  #pace = 1;
  #drawings = 0;
  /** While the slide is in motion, this jumps to its end. @type {(() => void) | null} */
  #finish = null;
  #findReplay;
  #onEnd;

  /**
   * @param {(id: string) => Promise<Replay | undefined>} findReplay
   * @param {() => void} onEnd This is called when the last slide is shown.
   */
  constructor(findReplay, onEnd = () => {}) {
    this.#findReplay = findReplay;
    this.#onEnd = onEnd;
    document.addEventListener("keydown", (event) => this.#onKey(event));
    this.#stage.addEventListener("click", () => this.#forward());
    byId("slide-next").addEventListener("click", () => this.#forward());
    byId("slide-back").addEventListener("click", () => this.#backward());
  }

  /** Begin, or go on where this page was before. */
  open() {
    const { slide = 0, step = 0 } = history.state?.show ?? {};
    this.#draw(Math.min(slide, this.#slides.length - 1), step);
  }

  close() {
    this.#drawings++;
    this.#stage.replaceChildren();
  }

  #forward() {
    if (this.#finish) this.#finish();
    else if (this.#at < this.#slides.length - 1) this.#draw(this.#at + 1, 0);
  }

  #backward() {
    if (this.#at) this.#draw(this.#at - 1, Infinity);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key } = event;
    if (!this.#stage.offsetParent || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && /** @type {Element} */ (event.target).closest("a, button")) return;
    const isBackward = BACKWARD.includes(key) || (key === " " && event.shiftKey);
    if (isBackward || FORWARD.includes(key)) {
      // A key that is held down must not rush through the results.
      if (!event.repeat) isBackward ? this.#backward() : this.#forward();
    } else if (key === "+" || key === "=") this.#pace = Math.max(FASTEST, this.#pace / FASTER);
    else if (key === "-") this.#pace = Math.min(SLOWEST, this.#pace * FASTER);
    else if (key === "f" || key === "F") document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    else return;
    event.preventDefault();
  }

  /** Show a slide from this step of its motion on. @param {number} at @param {number} first */
  async #draw(at, first) {
    const drawing = ++this.#drawings;
    const keep = (/** @type {number} */ step) => history.replaceState({ ...history.state, show: { slide: at, step } }, "");
    [this.#at, this.#finish] = [at, null];
    keep(first);
    const content = /** @type {DocumentFragment} */ (this.#slides[at].content.cloneNode(true));
    const match = /** @type {HTMLElement | null} */ (content.querySelector(".told-match"));
    const game = match?.dataset.game ? await this.#findReplay(match.dataset.game) : undefined;
    if (drawing !== this.#drawings) return;
    this.#stage.replaceChildren(content);
    if (at === this.#slides.length - 1) this.#onEnd();
    if (!match) return;
    const motion = motionOf(match, game, () => this.#pace);
    const finish = () => {
      [match.dataset.isOver, this.#finish] = ["true", null];
      motion.show(motion.last);
      keep(motion.last);
    };
    this.#finish = finish;
    motion.show(Math.min(first, motion.last));
    for (let step = first + 1; step <= motion.last; step++) {
      await motion.advance(step);
      if (drawing !== this.#drawings || match.dataset.isOver) return;
      keep(step);
    }
    finish();
  }
}
