// This board draws rows of pieces, for a game that has no board of its own.
/** @import { Board, Table } from "arena" */
/** @import { Piece } from "./pieces.js" */
import { element, named as name, span } from "arena";
import { disc, drawPiece } from "./pieces.js";
import { named, sentence } from "./words.js";

/** @typedef {[seat: number | null, caption: string, event: string, rows: [label: string, seat: number | null, pieces: Piece[]][]]} Frame */

/** Return each move's key. Moves that are digits are their own keys. @param {string[]} moves */
const keysOf = (moves) => (moves.every((move) => /^\d$/.test(move)) ? moves : moves.map((_, at) => (at < 9 ? String(at + 1) : "")));

/** @param {Table} table @returns {Board<Frame, string[]>} */
export function createBoard(table) {
  const { names } = table;
  const players = names.map((text, seat) => element("li", `seat seat${seat}`, disc(seat, names), name(text)));
  const [rows, event, moves] = [element("div", "rows"), span("happened"), element("div", `offered${table.you === null ? "" : " playable"}`)];
  Object.assign(rows, { tabIndex: 0, role: "group", ariaLabel: "The position" });
  table.element.append(element("div", "plain-board", element("ul", "seated", ...players), rows, event, moves));
  let offering = new AbortController();

  /** @param {number | null} seat */
  const markTurn = (seat) => players.forEach((player, at) => (player.ariaCurrent = at === seat ? "true" : null));

  function endOffer() {
    offering.abort();
    // Focus would fall to the page when its button goes.
    if (moves.contains(document.activeElement)) rows.focus({ preventScroll: true });
    moves.replaceChildren();
  }

  /** @param {Frame} frame */
  function show([seat, , happened, drawn]) {
    endOffer();
    markTurn(seat);
    event.textContent = happened;
    rows.replaceChildren(
      ...drawn.flatMap(([label, owner, pieces]) => [
        span("caption", ...(owner === null ? [] : [element("strong", "", disc(owner, names), name(names[owner]))]), named(label, table)),
        span("pieces", ...pieces.map((piece) => drawPiece(piece, names))),
      ]),
    );
  }

  /** @param {KeyboardEvent} press */
  function choose(press) {
    const isElsewhere = /** @type {Element} */ (press.target).closest("input, select, textarea, dialog");
    if (press.repeat || press.altKey || press.ctrlKey || press.metaKey || isElsewhere) return;
    [...moves.querySelectorAll("button")].find((button) => button.getAttribute("aria-keyshortcuts") === press.key)?.click();
  }

  return {
    show,
    advance: async (frame) => show(frame),
    describe: ([seat, caption]) => sentence(seat, caption, table),
    offer(offered, labels) {
      endOffer();
      markTurn(table.you);
      offering = new AbortController();
      const keys = keysOf(offered);
      const buttons = offered.map((move, at) => {
        const button = element("button", "", named(labels[at], table));
        button.dataset.move = move;
        if (keys[at]) {
          button.setAttribute("aria-keyshortcuts", keys[at]);
          button.prepend(Object.assign(element("kbd", "", keys[at]), { ariaHidden: "true" }));
        }
        const play = () => {
          endOffer();
          table.play(move);
        };
        button.addEventListener("click", play, { signal: offering.signal });
        return button;
      });
      moves.replaceChildren(...buttons);
      document.addEventListener("keydown", choose, { signal: offering.signal });
      table.prompt("Choose a move.");
      if (document.activeElement === document.body || table.element.contains(document.activeElement)) buttons[0].focus({ preventScroll: true });
    },
    point(move) {
      const buttons = [...moves.querySelectorAll("button")];
      if (!buttons.length) return moves.replaceChildren(span("pointed", `Better: ${named(move, table)}`));
      for (const button of buttons) button.classList.toggle("pointed", button.dataset.move === move);
      moves.querySelector(".pointed")?.scrollIntoView({ block: "nearest" });
    },
  };
}
