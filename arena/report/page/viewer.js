import { BY_STAND_IN, ENDS_TURN, openBoard } from "./boards.js";
import { byId } from "./dom.js";
import { chanceGraph } from "./graph.js";
import { element, named, span } from "./kit.js";

const badge = (seat) => span(`badge seat seat${seat}`, String(seat));

// A Viewer steps through one game. `address(step)` returns a position's link, and `outside(step)`,
// if given, fetches a part of the game that was cut off.
export class Viewer {
  constructor({ address, outside, onShow }) {
    Object.assign(this, { address, outside, onShow, game: null, timer: null });
    const actions = {
      first: () => this.go(0),
      back: () => this.go(this.step - 1),
      play: () => this.toggle(),
      next: () => this.go(this.step + 1),
      last: () => this.go(this.game.steps),
      turn: () => this.go(this.following((step) => this.frame(step)[1] & ENDS_TURN) ?? this.last),
      mistake: () => this.go(this.following((step) => this.game.mistakes[step]) ?? this.step),
    };
    const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last", t: "turn", m: "mistake" };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    byId("slider").addEventListener("input", (event) => this.go(Number(event.target.value)));
    byId("steps").addEventListener("click", (event) => {
      const line = event.target.closest("[data-step]");
      if (line) this.go(Number(line.dataset.step));
    });
    for (const kind of ["pointerdown", "pointermove"]) {
      byId("graph").addEventListener(kind, (event) => {
        const box = byId("graph").getBoundingClientRect();
        const part = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
        if (event.buttons) this.go(this.game.first + Math.round(part * (this.last - this.game.first)));
      });
    }
    document.addEventListener("keydown", (event) => {
      const action = keys[event.key] ?? keys[event.key.toLowerCase()];
      const isTyping = event.target.matches("textarea, input:not([type=range])");
      const isOwnKey = event.key === " " && event.target.matches("button, select, summary");
      if (!action || !this.game || !byId("viewer").offsetParent || isTyping || isOwnKey) return;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[action]();
    });
  }

  get last() {
    return this.game.first + this.game.frames.length - 1;
  }

  frame(step) {
    return this.game.frames[step - this.game.first];
  }

  following(fits) {
    for (let step = this.step + 1; step <= this.last; step++) if (fits(step)) return step;
    return null;
  }

  speaker(step) {
    const [seat, flags] = this.frame(step);
    if (seat === null) return [];
    const name = named(this.game.players[seat]);
    return [badge(seat), ...(flags & BY_STAND_IN ? ["A stand-in for ", name] : [name]), " "];
  }

  // Return a step's line in the list of moves. Only a player's first line in a turn has the name.
  line(step) {
    const [seat, flags, frame] = this.frame(step);
    const [before, earlier] = this.frame(step - 1) ?? [];
    const isNew = seat !== before || (flags ^ earlier) & BY_STAND_IN || earlier & ENDS_TURN;
    const mistake = this.game.mistakes[step];
    const line = element("div", `${mistake ? "mistake" : ""}`);
    if (isNew && seat !== null) line.append(span("speaker", ...this.speaker(step)));
    line.append(span("", this.board.describe(frame)));
    if (mistake) line.append(span("better", `Mistake. Better: ${mistake[1]}`));
    for (const [who, at] of this.game.faults) {
      if (at === step) line.append(span("better", "Fault of ", named(this.game.players[who])));
    }
    line.dataset.step = step;
    return line;
  }

  load(game) {
    this.pause();
    this.game = game;
    this.step = NaN;
    this.board = openBoard(game.game, { element: byId("board"), names: game.players, rules: game.rules });
    const steps = game.frames.map((_, at) => game.first + at);
    byId("steps").replaceChildren(...steps.map((step) => this.line(step)));
    const mistakes = steps.filter((step) => game.mistakes[step]).map((step) => [step - game.first, this.frame(step)[0]]);
    byId("graph").hidden = !game.chances.some(Boolean);
    byId("graph").replaceChildren(...(byId("graph").hidden ? [] : chanceGraph(game.chances, steps.length, mistakes, game.aim)));
    byId("mistake").hidden = !mistakes.length;
    byId("cut").hidden = steps.length > game.steps;
    const rest = this.outside ? "Step past either end for more." : "arena serve and arena replay show all of it.";
    byId("cut").textContent = `This game is cut: steps ${game.first} to ${this.last} of ${game.steps} are here. ${rest}`;
    Object.assign(byId("slider"), { min: game.first, max: this.last });
  }

  playerLine(seat) {
    const { game, step } = this;
    const chance = game.chances[step - game.first]?.[seat];
    const hasFault = game.faults.some(([who]) => who === seat);
    let figure = chance === undefined ? "" : `${Math.round(chance / 10)}%`;
    if (step === game.steps && game.ranks) figure = `${game.scores[seat]}, place ${game.ranks[seat]}`;
    const name = span("", named(game.players[seat]), ...(hasFault ? [span("bad", " (fault)")] : []));
    return element("li", "", badge(seat), name, element("b", "", figure));
  }

  verdicts() {
    const { game, step } = this;
    const verdicts = game.faults
      .filter(([, at]) => at <= step)
      .map(([who, at, text]) => span("bad", "Fault of ", named(game.players[who]), ` at step ${at}: ${text}`));
    const [kind, best, chance, cost] = game.mistakes[step] ?? [];
    const left = (chance - cost).toFixed(0);
    if (kind) verdicts.push(span("warn", `Mistake: ${kind}. Better was ${best}, with ${chance.toFixed(0)}% ${game.aim} and not ${left}%.`));
    if (game.mistakes[step + 1]) verdicts.push(span("", `The best move here is ${game.mistakes[step + 1][1]}.`));
    if (step === game.steps && game.ranks) {
      const winners = game.players.filter((_, seat) => game.ranks[seat] === 1);
      const listed = new Intl.ListFormat("en-GB").formatToParts(winners);
      const words = listed.map(({ type, value }) => (type === "element" ? named(value) : value));
      verdicts.push(span("", winners.length > 1 ? "Level at the top: " : "The winner: ", ...words));
    }
    return verdicts;
  }

  show(wanted) {
    const { game } = this;
    const shown = this.step;
    const step = (this.step = Math.max(game.first, Math.min(this.last, wanted)));
    const [, , frame] = this.frame(step);
    byId("caption").textContent = this.board.describe(frame);
    if (step === shown + 1) this.board.advance(frame);
    else this.board.show(frame);
    byId("players").replaceChildren(...game.players.map((_, seat) => this.playerLine(seat)));
    byId("verdict").replaceChildren(...this.verdicts());
    byId("graph").style.setProperty("--at", `${(100 * (step - game.first)) / Math.max(1, this.last - game.first)}%`);
    byId("slider").value = step;
    byId("link").textContent = `Step ${step} of ${game.steps}`;
    byId("mistake").ariaDisabled = this.following((later) => game.mistakes[later]) === null;
    const list = byId("steps");
    const line = list.children[step - game.first];
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line.ariaCurrent = "step";
    list.scrollTop = line.offsetTop - list.clientHeight / 2;
    if (step === this.last) this.pause();
    if (this.address) this.writeAddress();
    this.onShow?.();
  }

  writeAddress() {
    clearTimeout(this.retry);
    if (!byId("viewer").offsetParent) return;
    const hash = (byId("link").href = this.address(this.step));
    try {
      history.replaceState(history.state, "", hash);
    } catch {}
    // Browsers refuse to rewrite the address too often, and some of them raise no error.
    if (location.hash !== hash) this.retry = setTimeout(() => this.writeAddress(), 1000);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    byId("play").textContent = "Play";
  }

  go(wanted) {
    this.pause();
    const isCutOff = wanted >= 0 && wanted <= this.game.steps && !this.frame(wanted);
    if (isCutOff && this.outside) this.outside(wanted);
    else this.show(wanted);
  }

  run() {
    byId("play").textContent = "Pause";
    const lingering = this.frame(this.step)[1] & ENDS_TURN ? 2 : 1;
    this.timer = setTimeout(() => {
      this.show(this.step + 1);
      if (this.timer) this.run();
    }, lingering * byId("speed").value);
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.step === this.last) this.show(0);
    this.run();
  }

  open(game, step) {
    if (game !== this.game) {
      this.load(game);
      const sides = game.players.flatMap((name, seat) => [span("soft", seat ? " v " : ""), named(name)]);
      byId("game-title").replaceChildren(...sides);
      byId("game-id").replaceChildren(named(game.tournament), ` › ${game.id}`);
    }
    this.go(Number.isInteger(step) ? step : (game.faults[0]?.[1] ?? game.first));
  }
}
