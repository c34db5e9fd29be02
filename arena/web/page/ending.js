// This module says how a person's game ended, and opens its review.
/** @import { Connection, Fault, Result } from "./protocol.js" */
import { byId } from "../../report/page/dom.js";
import { element, isolated, named, span } from "../../report/page/kit.js";
import { addressed } from "../../report/page/replay.js";
import { Viewer } from "../../report/page/viewer.js";

/** @param {string[]} names */
const listed = (names) => new Intl.ListFormat("en-GB").format(names.map(isolated));

/** @param {Result} result @param {Fault[]} faults @param {string[]} names @param {number} you */
function headline({ ranks }, faults, names, you) {
  const winners = names.filter((_, seat) => ranks[seat] === 1 && seat !== you);
  if (ranks[you] > 1) return `${listed(winners)} ${winners.length > 1 ? "share first place" : "wins"}`;
  if (winners.length) return `You share first place with ${listed(winners)}`;
  return faults.length === names.length - 1 ? "You win by forfeit" : "You win!";
}

/** @param {Result} result @param {Fault[]} faults @param {string[]} names @param {number} you */
function reasons(result, faults, names, you) {
  const forfeit = "A fault forfeits the game, so a bot with one comes last whatever its score. A stand-in played on at random.";
  return [
    faults.map(([seat, , message]) => `${isolated(names[seat])} ${message}.`).join(" "),
    faults.length ? forfeit : "",
    result.capped ? "The game reached the limit on its length, and was scored as it stood." : "",
    addressed(result.tie_break, names, you),
  ].filter(Boolean);
}

/**
 * Fill in the dialog with the result, and return its headline.
 * @param {Result} result
 * @param {Fault[]} faults
 * @param {string[]} names
 * @param {number} you
 */
export function writeResult(result, faults, names, you) {
  const row = (/** @type {number} */ seat) => {
    const fault = faults.some(([other]) => other === seat) ? [" ", span("bad", "(fault)")] : [];
    const player = element("th", "name", span(`swatch seat seat${seat}`), named(names[seat]), ...fault);
    player.scope = "row";
    const [place, score] = [result.ranks, result.scores].map((values) => element("td", "", String(+values[seat].toFixed(2))));
    return element("tr", result.ranks[seat] === 1 ? "won" : "", place, player, score);
  };
  const seats = [...names.keys()].sort((a, b) => result.ranks[a] - result.ranks[b]);
  byId("table-scores").replaceChildren(...seats.map(row));
  byId("table-reasons").replaceChildren(...reasons(result, faults, names, you).map((text) => element("p", "", text)));
  const title = headline(result, faults, names, you);
  byId("table-result-title").textContent = title;
  byId("table-review-title").textContent = `Your review: ${title}`;
  return title;
}

/** A Review fetches the replay while the end is still being played out, and shows it on request. */
export class Review {
  /** @type {Promise<any> | null} */
  #replay = null;

  /** @param {Connection} connection @param {number} you @param {() => void} onOpen */
  constructor(connection, you, onOpen) {
    this.connection = connection;
    const button = byId("table-open-review");
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      try {
        const replay = await this.fetch();
        onOpen();
        this.#show(replay, you);
      } catch (error) {
        byId("table-review-trouble").textContent = `The review cannot be shown. ${/** @type {Error} */ (error).message}`;
      }
      button.ariaDisabled = null;
    });
  }

  fetch() {
    if (!this.#replay) {
      this.#replay = this.connection.review();
      this.#replay.catch(() => (this.#replay = null));
    }
    return this.#replay;
  }

  /** @param {any} replay @param {number} you */
  #show(replay, you) {
    byId("table").hidden = true;
    byId("table-review").hidden = false;
    new Viewer().open(replay, null, { reader: you, you });
    byId("table-review-title").focus();
  }
}
