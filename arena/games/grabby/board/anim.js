// This module shows a step in motion. Each stage is drawn first, and its pieces then come from where they were.
/** @import { Table } from "arena" */
/** @import { Drawing } from "./render.js" */
/** @import { Position } from "./state.js" */
import { button } from "./render.js";
import { isSummed, playing, stages } from "./state.js";

const MILLISECONDS = { travel: 420, flip: 340, sum: 700, loss: 750 };

export class Motion {
  /** @type {Animation[]} */
  running = [];
  /** @type {(() => void) | null} */
  interrupt = null;

  /** @param {Table} table @param {Drawing} drawing */
  constructor(table, drawing) {
    this.table = table;
    this.drawing = drawing;
  }

  stop() {
    for (const animation of this.running.splice(0)) animation.cancel();
    this.interrupt?.();
  }

  /** @param {Position} from @param {Position} to */
  async play(from, to) {
    let before = from;
    for (const stage of stages(from, to)) {
      if (!this.table.duration(MILLISECONDS.travel)) return this.drawing.draw(to);
      this.drawing.draw(stage);
      const time = Math.max(this.moveButtons(before, stage), this.turnDials(before, stage), this.settle(before, stage));
      if (!(await this.wait(time || MILLISECONDS.flip))) return;
      before = stage;
    }
  }

  /** Wait, and say whether the motion may go on. @param {number} time @returns {Promise<boolean>} */
  async wait(time) {
    let isStopped = false;
    await new Promise((resolve) => {
      setTimeout(resolve, this.table.duration(time));
      this.interrupt = () => resolve((isStopped = true));
    });
    return !isStopped;
  }

  /** @param {Element | null} node @param {Keyframe[]} keyframes @param {number} time */
  animate(node, keyframes, time) {
    if (node) this.running.push(node.animate(keyframes, { duration: this.table.duration(time), easing: "ease-in-out" }));
    return time;
  }

  /** Bring a piece to where it is drawn. @param {Element | null} piece @param {Element | null} origin */
  travel(piece, origin) {
    if (!piece || !origin) return 0;
    const [start, end] = [origin.getBoundingClientRect(), piece.getBoundingClientRect()];
    const x = (start.left + start.right - end.left - end.right) / 2;
    const y = (start.top + start.bottom - end.top - end.bottom) / 2;
    const away = { transform: `translate(${x}px, ${y}px) scale(${start.height / end.height || 1})`, zIndex: 5 };
    return this.animate(piece, [away, { transform: "none", zIndex: 5 }], MILLISECONDS.travel);
  }

  /** Move buttons from hands into holes, and back again. @param {Position} before @param {Position} after */
  moveButtons(before, after) {
    const { holes, players } = this.drawing;
    const times = players.flatMap(({ seat, buttons }) => {
      const hand = [...buttons.querySelectorAll(".gb-button")];
      const placed = after.bets[seat].filter((hole) => !before.bets[seat].includes(hole));
      const returned = before.bets[seat].filter((hole) => after.buttons[seat] && !after.bets[seat].includes(hole));
      return [
        ...placed.map((hole) => this.travel(holes[hole].querySelector(".gb-button"), buttons.querySelector(".gb-away") ?? hand[0])),
        ...returned.map((hole, index) => this.travel(hand.at(-1 - index) ?? null, holes[hole])),
      ];
    });
    return Math.max(0, ...times);
  }

  /** Spin a dial that is set, and flip one that is turned over. @param {Position} before @param {Position} after */
  turnDials(before, after) {
    const { players, sum } = this.drawing;
    if (after.action === "dial" && after.mover !== null) {
      return this.animate(players[after.mover].dial, [{ transform: "rotate(-200deg) scale(0.5)" }, { transform: "none" }], MILLISECONDS.flip);
    }
    const seats = playing(after);
    const index = seats.findLastIndex((seat) => /\d/.test(after.shown[seat] ?? ""));
    if (index < 0 || after.shown === before.shown) return 0;
    const flip = [{ transform: "scaleX(0)" }, { transform: "scale(1.2)" }, { transform: "none" }];
    this.animate(players[seats[index]].dial, flip, MILLISECONDS.flip);
    this.animate(sum.children[index], flip, MILLISECONDS.flip);
    if (!isSummed(after)) return MILLISECONDS.flip;
    const swell = [{ transform: "none" }, { transform: "scale(1.35)" }, { transform: "none" }];
    return this.animate(sum.lastElementChild, swell, MILLISECONDS.sum);
  }

  /** Pass the token on, and drop the buttons that are lost. @param {Position} before @param {Position} after */
  settle(before, after) {
    const { players } = this.drawing;
    let time = 0;
    if (before.token !== after.token) {
      const previous = players[before.token].token;
      previous.hidden = false;
      time = this.travel(players[after.token].token, previous);
      previous.hidden = true;
    }
    for (const { seat, buttons } of players) {
      if (after.buttons[seat] >= before.buttons[seat]) continue;
      const lost = button(seat);
      lost.classList.add("gb-falling");
      buttons.querySelector(".gb-loss")?.append(lost);
      const lifted = { opacity: 1, transform: "translate(0.4em, -0.8em) scale(2)", offset: 0.35 };
      time = this.animate(lost, [{ opacity: 1 }, lifted, { opacity: 0, transform: "translate(1.5em, 5em) rotate(200deg)" }], MILLISECONDS.loss);
    }
    return time;
  }
}
