// This module opens and closes the dialogs that lie over the table, and works the menu.
/** @import { Gestures } from "./gestures.js" */
/** @import { Notes } from "./notes.js" */
import { byId } from "../../report/page/dom.js";
import { recall, remember } from "./preferences.js";

export class Sheets {
  /** @type {HTMLDialogElement | null} */
  current = null;

  /** @param {Gestures} gestures @param {(name: string | null) => void} onChange */
  constructor(gestures, onChange) {
    this.gestures = gestures;
    this.onChange = onChange;
    document.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLElement)) return;
      // A click on the backdrop has the dialog itself as its target.
      if (target.dataset.open) this.open(target.dataset.open);
      else if (target === this.current || "close" in target.dataset) this.close();
    });
    addEventListener("close", () => this.current && !this.current.open && this.close(), true);
    // A board listens to the whole page, and must not hear the keys that are meant for a dialog.
    addEventListener("keydown", (event) => this.current && event.stopPropagation(), true);
  }

  /** @param {string} name */
  open(name) {
    this.current?.close();
    this.current = /** @type {HTMLDialogElement} */ (byId(`table-${name}`));
    this.current.showModal();
    this.current.querySelector("h2")?.focus();
    this.gestures.changed();
    this.onChange(name);
  }

  close() {
    this.current?.close();
    this.current = null;
    this.gestures.changed();
    this.onChange(null);
  }
}

/** @param {Notes} notes */
export function startMenu(notes) {
  const input = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (byId(`table-${name}`));
  const apply = () => {
    for (const radio of byId("table-speed").querySelectorAll("input")) radio.checked = radio.value === recall("speed", "normal");
    input("tips").checked = recall("tips", true);
    input("notation").checked = recall("notation", false);
    document.body.classList.toggle("with-notation", input("notation").checked);
    if (!input("tips").checked) notes.withdraw("tip");
  };
  byId("table-menu").addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.type === "radio") remember("speed", target.value);
    else remember(target.id.replace("table-", ""), target.checked);
    apply();
  });
  byId("table-tips-again").addEventListener("click", () => {
    notes.forgetTips();
    remember("tips", true);
    notes.tell("notice", "Each tip will come again when its rule matters, in this game or in your next.");
    apply();
  });
  apply();
}
