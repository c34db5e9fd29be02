// This module draws what stands around the viewer's board: the title, the review and the chances.
/** @import { Reading } from "./remarks.js" */
/** @import { Mistake, Replay } from "./replay.js" */
import { along, chanceGraph } from "./graph.js";
import { element, named, span } from "./kit.js";
import { faultRemark, mistakeRemark, moveChoice, moveWords, percent, points, quietRemark, resultRemark, token, whose } from "./remarks.js";
import { LEADING, chanceAt, decidedAt, isCut, lastStep } from "./replay.js";
import { field, part } from "./viewer_parts.js";

/** @typedef {{bots: (string | null)[], pairing: string | null, rules: string | null}} GameLinks */

/** Name the players in the order of their seats, which gives nothing away. @param {Replay} game @param {GameLinks} [links] */
export function drawTitle(game, links) {
  const sides = game.players.flatMap((name, seat) => {
    const href = links?.bots[seat];
    return [span("soft", seat ? " v " : ""), href ? Object.assign(element("a", "", named(name)), { href }) : named(name)];
  });
  document.getElementById("game-title")?.replaceChildren(...sides);
  document.getElementById("game-id")?.replaceChildren(named(game.tournament), ` › ${game.id}`);
  Object.assign(part("to-pairing"), { hidden: !links?.pairing, href: links?.pairing ?? "" });
  Object.assign(part("to-rules"), { hidden: !links?.rules, href: links?.rules ?? "" });
}

/** @param {number} step @param {string} sign @param {...(Node | string)} words */
function moment(step, sign, ...words) {
  const button = element("button", "", span("order", sign), " ", span("", ...words));
  button.dataset.step = String(step);
  return element("li", "", button);
}

/** @param {Reading} reading */
function drawCostliest(reading) {
  const { game, reader, you } = reading;
  part("reader").replaceChildren(...game.players.map((name, seat) => new Option(seat === you ? "you" : name, String(seat))));
  field("reader").value = String(reader);
  const faults = game.faults
    .filter(([seat, step]) => seat === reader || step === decidedAt(game))
    .map(([seat, step]) => moment(step, "!", element("b", "bad", "Fault of ", named(game.players[seat])), " ", element("small", "", "A fault forfeits the game.")));
  const costliest = reading.mistakes
    .filter(({ seat, order }) => seat === reader && order <= LEADING)
    .map(({ step, order, cost, played, better }) => {
      const instead = element("small", "", "Better: ", ...moveWords(reading, better));
      return moment(step, String(order), element("b", "", `Cost ${points(cost)}: `), ...moveWords(reading, played), " ", instead);
    });
  part("moments").replaceChildren(...faults, ...costliest);
  part("moments").className = `seat seat${reader}`;
  const among = isCut(game) ? " in this part of the game" : faults.length ? " before the fault" : "";
  const none = `The coach finds no move${among} that cost as much as one point.`;
  const unit = ["Costs are points of ", ...whose(reading, reader), ` chance ${game.aim}${isCut(game) ? among : ""}.`];
  part("about-moments").replaceChildren(...(costliest.length ? unit : [none]));
}

/** Draw all that stays the same from step to step. @param {Reading} reading @param {boolean} canLoadMore */
export function drawPanels(reading, canLoadMore) {
  const { game, hidesResult } = reading;
  for (const id of ["moments", "players", "graph", "steps"]) part(id).replaceChildren();
  part("costliest").hidden = hidesResult || !game.aim;
  if (!part("costliest").hidden) drawCostliest(reading);
  part("chances").hidden = hidesResult || !game.chances?.length;
  if (!part("chances").hidden) {
    const sum = game.aim === "to win" ? [] : [" ", element("small", "", "of an opponent. These need not add up to 100%.")];
    part("aim").replaceChildren(`Chance ${game.aim}`, ...sum);
    part("players").append(...game.players.map((name, seat) => element("li", "", token(seat), named(name), element("b", ""))));
    part("graph").ariaLabel = `Each player’s chance ${game.aim}, from the first step to the last`;
    part("graph").append(...chanceGraph(reading));
  }
  Object.assign(part("slider"), { hidden: hidesResult, min: game.first, max: lastStep(game) });
  const rest = canLoadMore ? "Step past either end for more." : "arena serve and arena replay show all of it.";
  part("cut").hidden = hidesResult || !isCut(game);
  part("cut").textContent = part("cut").hidden ? "" : `This game is cut: steps ${game.first} to ${lastStep(game)} of ${game.steps} are here. ${rest}`;
}

/** Bring the panels to a step. @param {Reading} reading @param {number} step */
export function markStep({ game, hidesResult }, step) {
  part("players").querySelectorAll("b").forEach((figure, seat) => {
    const chance = chanceAt(game, seat, step);
    figure.textContent = chance === null ? "–" : step === game.steps ? `${chance}%` : percent(chance);
  });
  for (const button of part("moments").querySelectorAll("button")) button.ariaCurrent = button.dataset.step === String(step) ? "step" : null;
  part("graph").style.setProperty("--at", `${along(game, step)}%`);
  field("slider").value = String(step);
  part("link").textContent = hidesResult ? `Step ${step}` : `Step ${step} of ${game.steps}`;
}

/**
 * Say what there is to say about a step, which may be before or after a mistake.
 * @param {Reading} reading
 * @param {number} step
 * @param {Mistake | undefined} mistake
 * @param {boolean} isStuck This says that the game goes on, but the page cannot show more of it.
 */
export function drawRemark(reading, step, mistake, isStuck) {
  const { game } = reading;
  const fault = game.faults.find(([, at]) => at === step);
  const remark =
    (mistake && mistakeRemark(reading, mistake, step > mistake.step)) ??
    (step === game.steps ? resultRemark(reading) : fault && faultRemark(game, fault)) ??
    (isStuck ? [element("p", "", "The game goes on, but this page holds no more of it.")] : null);
  // A chance changes with every step, and would drown the caption for a screen reader.
  part("remark").ariaLive = remark ? "polite" : "off";
  part("remark").replaceChildren(...(remark ?? quietRemark(reading, step)));
  part("verdict").className = mistake ? "is-mistake" : step === game.steps ? "is-result" : fault ? "is-fault" : "";
  part("verdict").scrollTop = 0;
  if (!mistake && part("two-moves").contains(document.activeElement)) part("verdict").focus({ preventScroll: true });
  part("two-moves").hidden = !mistake;
  for (const isBetter of [false, true]) {
    const button = part(isBetter ? "better-move" : "played-move");
    button.replaceChildren(...(mistake ? moveChoice(reading, mistake, isBetter) : []));
    button.ariaPressed = String(isBetter === (step === mistake?.step));
  }
}
