// This module moves pieces. The board is drawn first, and each piece then arrives from where it was,
// so a motion that is cancelled or skipped leaves the right picture.
import { tile } from "./pieces.js";
import { TILES } from "./state.js";
/** @import { Table } from "arena" */
/** @import { Layout } from "./layout.js" */
/** @import { Position } from "./state.js" */

const [ROLL, SLIDE, TRAVEL, FLIP, POP] = [480, 260, 560, 200, 220];

/** Return the transform that puts a node where a box is. @param {Element} node @param {DOMRect} box */
function onto(node, box) {
  const own = node.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2 - own.x - own.width / 2, box.y + box.height / 2 - own.y - own.height / 2];
  return `translate(${x}px, ${y}px) scale(${box.width / (own.width || 1)})`;
}

export class Motion {
  /** @param {Table} table @param {Layout} layout */
  constructor(table, layout) {
    this.table = table;
    this.layout = layout;
    /** @type {Animation[]} */
    this.running = [];
    /** These nodes exist only for a motion. @type {Element[]} */
    this.extras = [];
  }

  stop() {
    for (const animation of this.running.splice(0)) animation.cancel();
    for (const node of this.extras.splice(0)) node.remove();
  }

  /** Draw, and slide the dice that the drawing has set aside or put back. @param {() => void} draw */
  slide(draw) {
    this.stop();
    if (!this.table.duration(SLIDE)) return draw();
    const before = new Map([...this.#dice()].map(([key, node]) => [key, node.getBoundingClientRect()]));
    draw();
    for (const [key, node] of this.#dice()) {
      const box = before.get(key);
      if (box) this.#play(node, [{ transform: onto(node, box) }, { transform: "none" }], SLIDE);
    }
  }

  /** Draw a position, and play the step that led to it. @param {Position} position @param {() => void} draw */
  async step(position, draw) {
    if (position.fresh.length) this.slide(draw);
    else {
      this.stop();
      draw();
    }
    if (!this.table.duration(TRAVEL)) return;
    if (position.roll.length) this.#tumble();
    const wait = position.roll.length ? ROLL : SLIDE;
    if (position.event === "bust") this.#bust(position, wait);
    else if (position.tile) this.#gain(position, wait);
    const running = [...this.running];
    await Promise.allSettled(running.map((animation) => animation.finished));
    if (this.running[0] === running[0]) this.stop();
  }

  /** @param {Element | null} node @param {Keyframe[]} frames @param {number} time */
  #play(node, frames, time, delay = 0) {
    const { duration } = this.table;
    if (node) this.running.push(node.animate(frames, { duration: duration(time), delay: duration(delay), easing: "ease-in-out", fill: "backwards" }));
  }

  /** Return the dice that can be or have been kept, each under a key that it keeps when it moves. */
  #dice() {
    /** @type {Map<string, HTMLElement>} */
    const dice = new Map();
    for (const node of this.layout.tray.querySelectorAll("span")) {
      if (!node.matches(".hm-die:not(.hm-ghost, .hm-spent, [data-face='0'])")) continue;
      let key = node.dataset.face ?? "";
      while (dice.has(key)) key += "+";
      dice.set(key, node);
    }
    return dice;
  }

  #tumble() {
    this.layout.dice.forEach((button, place) => {
      const spin = (place % 2 ? 1 : -1) * (200 + 160 * Math.random());
      const frames = [
        { transform: `translate(${(3.5 - place) * 45}%, 70%) rotate(${spin}deg) scale(0.5)`, opacity: 0, filter: "none" },
        { transform: `translateY(-22%) rotate(${spin / 4}deg) scale(1.1)`, opacity: 1, filter: "none", offset: 0.55 },
        { transform: `rotate(${-spin / 30}deg)`, opacity: 1, filter: "none", offset: 0.82 },
        { transform: "none" },
      ];
      this.#play(button.firstElementChild, frames, ROLL - 100 * Math.random());
    });
  }

  /** @param {Element | null} node @param {Element} origin @param {number} delay */
  #travel(node, origin, delay) {
    if (!node) return;
    const start = onto(node, origin.getBoundingClientRect());
    this.#play(node, [{ transform: start, zIndex: 5 }, { transform: "scale(1.15)", zIndex: 5, offset: 0.85 }, { transform: "none", zIndex: 5 }], TRAVEL, delay);
  }

  /** Show a seat's new score once the tile that changes it has travelled. @param {number} seat @param {number} delay */
  #recount(seat, delay) {
    const { score, under } = this.layout.players[seat];
    for (const node of [score, under]) this.#play(node, [{ opacity: 0 }, { opacity: 1 }], POP, delay + TRAVEL - POP);
  }

  /** @param {number} number */
  #slot(number) {
    return this.layout.slots[TILES.indexOf(number)].pieces;
  }

  /** @param {Position} position @param {number} wait */
  #gain({ tile: number, player, victim, event }, wait) {
    const { players } = this.layout;
    const origin = event === "steal" ? players[victim].stack.pieces : this.#slot(number);
    this.#travel(players[player].stack.pieces.lastElementChild, origin, wait / 2);
    for (const seat of event === "steal" ? [player, victim] : [player]) this.#recount(seat, wait / 2);
  }

  /** @param {Position} position @param {number} wait */
  #bust({ tile: returned, turned, player }, wait) {
    const { root, plate, note, gain, tray, players } = this.layout;
    for (const node of [plate, note, gain]) this.#play(node, [{ opacity: 0, transform: "scale(0.8)" }, { opacity: 1, transform: "none" }], POP, wait);
    this.#play(tray, [{ backgroundColor: "var(--hm-baize)" }, {}], POP, wait);
    const front = turned ? tile(turned, "hm-passing") : null;
    const flipsAt = wait + POP + (returned ? TRAVEL : 0);
    if (front) {
      this.#play(this.#slot(turned).firstElementChild, [{ scale: "0 1" }, { scale: "1 1" }], FLIP, flipsAt + FLIP);
      this.#slot(turned).append(front);
      this.extras.push(front);
    }
    if (returned) this.#travel(this.#slot(returned).lastElementChild, players[player].stack.pieces, wait + POP);
    if (returned) this.#recount(player, wait + POP);
    for (const node of root.querySelectorAll("[data-mark='lost'] .hm-tile")) this.#play(node, [{ outlineColor: "transparent" }, {}], POP, wait);
    this.#play(front, [{ scale: "1 1", opacity: 1 }, { scale: "0 1", opacity: 1 }], FLIP, flipsAt);
  }
}
