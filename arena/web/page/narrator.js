// This module writes the banner, the caption, the hint and the log.
import { byId } from "../../report/page/dom.js";
import { element, isolated } from "../../report/page/kit.js";

const MOST_LINES = 1500;
const LONGEST_NAME = 24;

/** Give an element a text, but leave a live region alone that has it already. @param {string} id @param {string} text */
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export class Narrator {
  /** @param {string[]} names @param {number} you */
  constructor(names, you) {
    this.names = names;
    this.you = you;
    this.log = byId("table-log");
    this.title = document.title;
    this.followsEnd = true;
    this.log.addEventListener("scroll", () => {
      this.followsEnd = this.log.scrollHeight - this.log.scrollTop - this.log.clientHeight < 40;
    });
  }

  /** Return a name that leaves room for the rest of a line. @param {number} seat */
  short(seat) {
    const letters = [...this.names[seat]];
    return isolated(letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : this.names[seat]);
  }

  /**
   * @param {string} heading
   * @param {string} prompt
   * @param {number | null} seat The banner takes this seat's colour.
   */
  banner(heading, prompt, seat = null, isOffer = false) {
    byId("table-banner").className = `seat seat${seat}${isOffer ? " yours" : ""}`;
    write("table-turn", heading);
    this.prompt(prompt);
    document.title = isOffer ? `Your turn · ${this.title}` : this.title;
  }

  /** @param {string} text */
  prompt(text) {
    const banner = byId("table-banner");
    write("table-prompt", text);
    banner.classList.remove("wordy");
    banner.classList.toggle("wordy", banner.scrollHeight > banner.clientHeight);
  }

  /** Say whose step is being shown or awaited. @param {number | null} seat @param {boolean} byStandIn */
  turn(seat, byStandIn) {
    if (seat === null) this.banner("The game goes on.", "Watch, or press Skip.");
    else if (seat === this.you) this.banner("Your turn.", "Watch what happens.", seat);
    else if (byStandIn) this.banner(`A stand-in plays for ${this.short(seat)}.`, "Watch, or press Skip.", seat);
    else this.banner(`${this.short(seat)}’s turn.`, "Watch, or press Skip.", seat);
  }

  /** Return a caption that says that a stand-in took its step. @param {string} caption @param {number} seat */
  byStandIn(caption, seat) {
    return caption && `${caption.startsWith(isolated(this.names[seat])) ? "A stand-in for" : "A stand-in plays."} ${caption}`;
  }

  /** @param {string} text */
  caption(text) {
    // A new node is announced even if it repeats the words before it.
    byId("table-caption").replaceChildren(element("span", "", text));
  }

  /** @param {string} words @param {string} move */
  hint(words, move) {
    byId("table-hint").replaceChildren(`Hint: ${words}`, ...(move ? [" ", element("code", "notation", move)] : []));
  }

  clearHint() {
    byId("table-hint").replaceChildren();
  }

  /** Add a line to the log. @param {string} text @param {string} className @param {string} [move] */
  record(text, className, move) {
    if (!text) return;
    this.log.append(element("p", className, text, ...(move ? [" ", element("code", "notation", move)] : [])));
    if (this.log.childElementCount > MOST_LINES) this.log.firstElementChild?.remove();
    if (this.followsEnd) this.scrollToEnd();
  }

  /** Scroll once for each picture that the browser draws, since a skip adds many lines at once. */
  scrollToEnd() {
    cancelAnimationFrame(this.scrolling ?? 0);
    this.scrolling = requestAnimationFrame(() => (this.log.scrollTop = this.log.scrollHeight));
  }
}
