
// This file runs a person's game. The server lists the legal moves, and sends only what the
// person's seat may see.
function startTable() {
  const moves = byId("moves");
  const viewer = new Viewer({ onShow: offer });
  let latest = null;
  let isAsking = false;

  function button(words, action) {
    const node = element("button", "", ...withNames(words, latest.game.players));
    node.addEventListener("click", action);
    return node;
  }

  async function hint() {
    const answer = await post(`${moves.dataset.table}/hint`).catch(() => ({}));
    const hinted = [...moves.children].find((node) => node.dataset.move === answer.hint);
    hinted?.classList.add("hinted");
    hinted?.focus();
    byId("verdict").replaceChildren(hinted ? `The champion would play: ${hinted.textContent}` : "There is no hint.");
  }

  function offer() {
    if (latest.review || isAsking) return moves.replaceChildren();
    if (viewer.step < viewer.last) {
      if (!byId("skip")) moves.replaceChildren(Object.assign(button("Skip to my move", () => viewer.go(viewer.last)), { id: "skip" }));
    } else if (!latest.moves.length) {
      return ask();
    } else {
      byId("board").replaceChildren(...boardRows(latest.now, latest.parts, latest.game.players));
      const buttons = latest.moves.map(([move, words]) => {
        const node = button(words, () => ask(move));
        node.dataset.move = move;
        return node;
      });
      moves.replaceChildren(...buttons, Object.assign(button("Hint", hint), { id: "hint", className: "primary" }));
    }
    if (document.activeElement === document.body) moves.firstChild.focus({ preventScroll: true });
  }

  async function ask(move) {
    isAsking = true;
    moves.replaceChildren(span("soft", "Waiting for the others…"));
    const from = latest?.game.steps;
    byId("trouble").textContent = "";
    try {
      latest = await post(`${moves.dataset.table}/move`, new URLSearchParams(move ? { move, step: from } : {}));
    } catch (error) {
      byId("trouble").textContent = error.message;
      return moves.replaceChildren(Object.assign(element("button", "", "Try again"), { onclick: () => ask() }));
    }
    isAsking = false;
    viewer.load(latest.game, latest.parts);
    if (latest.review) {
      moves.hidden = true;
      byId("review").innerHTML = latest.review;
      byId("review").scrollIntoView({ block: "nearest" });
    }
    const isAtOnce = from === undefined || latest.review || matchMedia("(prefers-reduced-motion)").matches;
    viewer.show(isAtOnce ? viewer.last : from + 1);
    if (viewer.step < viewer.last) viewer.run();
  }

  byId("review").addEventListener("click", (event) => {
    if (event.target.dataset.step) viewer.go(Number(event.target.dataset.step));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "h" && !event.ctrlKey && !event.metaKey && !event.altKey) byId("hint")?.click();
  });
  ask();
}

if (byId("moves")) startTable();
