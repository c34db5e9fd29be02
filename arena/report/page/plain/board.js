// This board draws rows of pieces, for a game that has no board of its own.
import { element, isolated, named, span, withNames } from "arena";

function piece([shape, text, note, seat, faint, marked]) {
  const node = span(`${shape} seat seat${seat}${faint ? " faint" : ""}${marked ? " marked" : ""}`, text + note);
  return node;
}

export function createBoard(table) {
  const [rows, moves] = [element("div", "rows"), element("div", "moves")];
  table.element.append(rows, moves);
  const show = (frame) => {
    moves.replaceChildren();
    rows.replaceChildren(
      ...frame[3].flatMap(([label, owner, pieces]) => [
        span("label", ...(owner === null ? [] : [element("strong", "", named(table.names[owner]))]), label),
        span("pieces", ...pieces.map(piece)),
      ]),
    );
  };
  return {
    show,
    advance: async (frame) => show(frame),
    describe: ([seat, caption]) => (seat === null ? "" : `${isolated(table.names[seat])} `) + withNames(caption, table.names),
    offer(offered, labels) {
      table.prompt("Choose a move.");
      const button = (move, at) => Object.assign(element("button", "", withNames(labels[at], table.names)), { onclick: () => table.play(move) });
      moves.replaceChildren(...offered.map(button));
    },
    point() {},
  };
}
