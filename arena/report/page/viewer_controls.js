// This module connects the viewer's buttons, graph and keys to what they do.
/** @import { Viewer } from "./viewer.js" */
import { lastStep } from "./replay.js";
import { copyLink } from "./viewer_address.js";
import { field, part, remember, stepTarget } from "./viewer_parts.js";

/** Each key presses the button with this id. @type {Record<string, string>} */
const KEYS = { home: "first", arrowleft: "back", " ": "play", arrowright: "next", end: "last", t: "turn", m: "mistake" };
/** @type {Record<string, string>} */
const KEYS_IN_LIST = { ...KEYS, arrowup: "back", arrowdown: "next" };

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const id = (target === part("steps") ? KEYS_IN_LIST : KEYS)[event.key?.toLowerCase()];
  if (!id || !part("stage").offsetParent || event.altKey || event.ctrlKey || event.metaKey) return;
  const isTyping = target.matches("textarea, select, dialog *, input:not([type=range], [type=checkbox])");
  if (isTyping || (event.key === " " && target.matches("button, summary, [type=checkbox]"))) return;
  event.preventDefault();
  if (!(event.repeat && id === "play")) part(id).click();
}

/** @param {Viewer} viewer */
function connectGraph(viewer) {
  const graph = part("graph");
  const seek = (/** @type {PointerEvent | MouseEvent} */ event) => {
    const [box, { game }] = [graph.getBoundingClientRect(), viewer.reading];
    const share = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
    viewer.go(game.first + Math.round(share * (lastStep(game) - game.first)));
  };
  graph.addEventListener("pointermove", (event) => event.buttons && event.movementX && !stepTarget(event) && seek(event));
  graph.addEventListener("click", (event) => {
    const mark = stepTarget(event);
    if (mark) viewer.explain(Number(mark.dataset.step), Number(mark.dataset.seat));
    else seek(event);
  });
}

/** A click may scroll an explanation into view. The rest of a double click would then hit something else. */
function ignoreStrayClicks() {
  let scrolledTo = NaN;
  const onClick = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) scrolledTo = part("stage").offsetParent ? scrollY : NaN;
    else if (Math.abs(scrollY - scrolledTo) > 20) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", onClick, { capture: true });
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
  const actions = {
    first: () => viewer.go(viewer.earliest),
    back: () => viewer.go(viewer.step - 1),
    play: () => viewer.toggle(),
    next: () => viewer.go(viewer.step + 1),
    last: () => viewer.go(viewer.latest),
    turn: () => viewer.nextTurn(),
    mistake: () => viewer.nextMistake(),
    "played-move": () => viewer.compare(false),
    "better-move": () => viewer.compare(true),
    "copy-link": () => copyLink(viewer.link()),
  };
  for (const [id, action] of Object.entries(actions)) {
    part(id).addEventListener("click", () => viewer.game && part(id).ariaDisabled !== "true" && action());
  }
  part("slider").addEventListener("input", () => viewer.go(Number(field("slider").value)));
  part("reader").addEventListener("change", () => viewer.change({ reader: Number(field("reader").value) }));
  part("notation").addEventListener("change", () => viewer.change({ showsNotation: field("notation").checked }));
  part("hide-result").addEventListener("change", () => viewer.hideResult(field("hide-result").checked));
  for (const id of ["notation", "hide-result"]) part(id).addEventListener("change", () => remember(id));
  part("steps").addEventListener("click", (event) => {
    const line = stepTarget(event);
    if (!line) return;
    // The list stays still, or a second click would land on another line.
    const { scrollTop } = part("steps");
    viewer.go(Number(line.dataset.step));
    part("steps").scrollTop = scrollTop;
  });
  part("moments").addEventListener("click", (event) => {
    const button = stepTarget(event);
    if (button) viewer.explain(Number(button.dataset.step));
  });
  connectGraph(viewer);
  ignoreStrayClicks();
  document.addEventListener("keydown", onKey);
}
