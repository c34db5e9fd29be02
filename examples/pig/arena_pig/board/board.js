/** @import { Board, Table } from "arena" */
import { element, isolated, named } from "arena";

/** @typedef {[player: number, did: number | string | null, stake: number, banked: number[]]} Frame */

/** @param {Table} table @returns {Board<Frame, null>} */
export function createBoard(table) {
  const [scores, stake] = [element("ul", ""), element("p", "stake")];
  const buttons = Object.entries({ roll: "Roll again", hold: "Hold" }).map(([move, words]) => {
    const button = element("button", "", words);
    button.onclick = () => {
      enable([]);
      table.play(move);
    };
    return Object.assign(button, { value: move });
  });
  table.element.append(scores, stake, element("p", "", ...buttons));

  /** @param {string[]} moves */
  function enable(moves) {
    for (const button of buttons) {
      button.disabled = !moves.includes(button.value);
      button.classList.remove("pointed");
      if (button.disabled) delete button.dataset.move;
      else button.dataset.move = button.value;
    }
  }

  /** @param {Frame} frame */
  function show([player, did, points, banked]) {
    enable([]);
    const lines = banked.map((score, seat) => element("li", `seat seat${seat}`, named(table.names[seat]), ` ${score} of ${table.rules.goal}`));
    lines[player].ariaCurrent = "true";
    scores.replaceChildren(...lines);
    stake.textContent = `${typeof did === "number" ? "⚀⚁⚂⚃⚄⚅"[did - 1] : ""} ${points} at stake`;
  }

  return {
    show,
    advance: async (frame) => show(frame),
    describe([player, did]) {
      if (did === null) return "The game begins.";
      const [who, s] = player === table.you ? ["You", ""] : [isolated(table.names[player]), "s"];
      return `${who} ${did === "hold" ? `hold${s}` : `roll${s} ${did === "roll" ? "again" : `a ${did}`}`}.`;
    },
    offer(moves) {
      enable(moves);
      table.prompt("Roll again, or hold to bank your points.");
      table.teach("one", "If you roll a 1, you lose what is at stake.");
      if (document.activeElement === document.body) buttons[0].focus();
    },
    point: (move) => buttons.forEach((button) => button.classList.toggle("pointed", button.value === move)),
  };
}
