// This module runs a person's game. The server sends only what the person's seat may see.
import { openBoard } from "../../report/page/boards.js";
import { byId } from "../../report/page/dom.js";
import { post } from "./post.js";

export async function startTable() {
  const url = `${byId("table").dataset.table}/move`;
  let latest = await post(url, new URLSearchParams());
  const { game, players: names, rules, you } = latest.game;
  const prompt = (text) => (byId("table-prompt").textContent = text);
  const board = openBoard(game, { element: byId("table-board"), names, rules, you, prompt, play, teach: (_, text) => (byId("table-note-text").textContent = text) });

  async function play(move) {
    const from = latest.game.steps;
    latest = await post(url, new URLSearchParams(move ? { move, step: from } : {}));
    for (const [, , frame] of latest.game.frames.slice(from + 1 - latest.game.first)) {
      byId("table-caption").textContent = board.describe(frame);
      await board.advance(frame);
    }
    offer();
  }

  function offer() {
    if (latest.review) prompt("The game is over.");
    else if (latest.moves.length) board.offer(latest.moves, latest.offer);
    else play("");
  }

  board.show(latest.game.frames.at(-1)[2]);
  offer();
}
