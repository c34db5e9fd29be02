// This module runs an entrant's editor: it keeps the draft, tries it and submits it.
import { byId, embedded } from "../../report/page/dom.js";
import { element } from "../../report/page/kit.js";
import { store, stored } from "../../report/page/storage.js";
import { Editor } from "./editor.js";
import { onRefresh, refresh } from "./live.js";
import { get, post } from "./post.js";

const TRY_PAUSE = 350;

/** @param {string} id */
const chosen = (id) => /** @type {HTMLSelectElement | null} */ (byId(id))?.value ?? "";

class Workbench {
  #options = /** @type {Record<string, string>} */ (byId("editor").dataset);
  /** The editor's text is a draft unless it equals this one. Its `version` is empty for the starter. */
  #original = { text: String(embedded("first-text")), version: this.#options.version };
  #editor = new Editor(stored(this.#options.draft) ?? this.#original.text, () => this.#keepDraft());
  /** This is the text of the latest try. @type {string | null} */
  #tried = null;
  /** The page leads to the result of this version once it is known. */
  #awaited = "";
  /** @type {Element | null} */
  #markedFlaw = null;

  constructor() {
    byId("write").addEventListener("click", (event) => this.#onClick(/** @type {Element} */ (event.target)));
    byId("editor").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      byId("try").click();
    });
    byId("upload").addEventListener("sent", (event) => this.#await(/** @type {CustomEvent} */ (event).detail.upload));
    this.#keepDraft();
    onRefresh(() => this.#followVerdict());
    if (byId("tried").querySelector("[data-unfinished]")) this.#busily(async () => this.#followTry(await get(`${this.#options.base}/try`)));
  }

  /** @param {Element} target */
  #onClick(target) {
    const button = target.closest("button");
    const { indent, load, showLine } = button?.dataset ?? {};
    if (button?.id === "try") this.#busily(() => this.#try());
    if (button?.id === "submit") this.#busily(() => this.#submit());
    if (indent) this.#editor.indent(Number(indent));
    if (load) this.#busily(() => this.#load(load === "starter" ? "" : load));
    if (showLine !== undefined) this.#busily(() => this.#showLine(/** @type {HTMLElement} */ (target.closest(".flaw"))));
  }

  /** Do one thing at a time, and show what goes wrong. @param {() => Promise<unknown>} work */
  async #busily(work) {
    if (byId("write").ariaBusy === "true") return;
    byId("write").ariaBusy = "true";
    byId("editor-alert").textContent = "";
    try {
      await work();
    } catch (error) {
      byId("tried").querySelector("[data-unfinished]")?.remove();
      byId("editor-alert").textContent = /** @type {Error} */ (error).message;
      byId("editor-alert").scrollIntoView({ block: "nearest" });
    }
    byId("write").ariaBusy = "false";
  }

  get #isDraft() {
    return this.#editor.text !== this.#original.text;
  }

  #keepDraft() {
    const isKept = store(this.#options.draft, this.#isDraft ? this.#editor.text : null);
    const { version } = this.#original;
    const name = version ? `version ${version}` : "the starter";
    const discard = element("button", "plain-link", "Discard it");
    discard.dataset.load = version || "starter";
    const draft = [`This is a draft, which ${isKept ? "this browser keeps" : "this browser cannot keep"}. It is not submitted. `, discard];
    const words = this.#isDraft ? draft : [version ? `This is ${name}.` : "This starter already plays. Try it, and then make it better."];
    if (byId("editor-state").firstChild?.textContent !== words[0] || !this.#isDraft) byId("editor-state").replaceChildren(...words);
  }

  /** Put a version into the editor, or the starter. Return whether the person agreed. @param {string} version */
  async #load(version) {
    const { base, game } = this.#options;
    const { text } = await get(version ? `${base}/uploads/${version}/text` : `${base}/starters/${encodeURIComponent(game)}/text`);
    if (this.#isDraft && text !== this.#editor.text && !confirm("This replaces your draft, which is not submitted.")) return false;
    this.#original = { text, version };
    this.#editor.load(text);
    byId("editor").scrollIntoView({ block: "nearest" });
    return true;
  }

  #form() {
    const form = new FormData();
    form.set("file", new Blob([this.#editor.text]), "bot.py");
    return form;
  }

  async #try() {
    const form = this.#form();
    for (const [name, value] of Object.entries({ game: this.#options.game, opponent: chosen("opponent"), setting: chosen("setting") })) form.set(name, value);
    this.#tried = this.#editor.text;
    await this.#followTry(await post(`${this.#options.base}/try`, form));
  }

  /** @param {{done: boolean, html: string}} news */
  async #followTry(news) {
    for (let shown = ""; ; news = await get(`${this.#options.base}/try`)) {
      if (news.html !== shown) byId("tried").innerHTML = shown = news.html;
      if (news.done) break;
      await new Promise((resolve) => setTimeout(resolve, TRY_PAUSE));
    }
    const flaw = byId("tried").querySelector("[data-line]");
    if (this.#tried === this.#editor.text) this.#editor.mark(Number(flaw?.getAttribute("data-line") ?? 0));
    // On a laptop, the editor and the top of the result then fit on the screen together.
    byId("tried").querySelector(".excerpt, .tried, h3 + p:last-child, .flaw:not(:has(.excerpt))")?.scrollIntoView({ block: "nearest" });
  }

  async #submit() {
    const text = this.#editor.text;
    if (this.#options.confirm && !confirm(this.#options.confirm)) return;
    if (!text.trim()) throw new Error("The editor is empty. Write a bot, or load the starter.");
    const { upload } = await post(this.#options.base, this.#form());
    this.#original = { text, version: String(upload) };
    this.#keepDraft();
    await refresh();
    this.#await(upload);
  }

  /** @param {number} version */
  #await(version) {
    this.#awaited = String(version);
    byId("tried").replaceChildren();
    byId("latest").scrollIntoView({ block: "nearest" });
    this.#followVerdict();
  }

  /** Mark the line of a flaw in the version that the editor holds, and lead to an awaited result. */
  #followVerdict() {
    const flaw = byId("latest").querySelector(`[data-source="${this.#original.version}"]`);
    if (flaw && flaw !== this.#markedFlaw && !this.#isDraft) this.#editor.mark(Number(flaw.getAttribute("data-line")));
    this.#markedFlaw = flaw;
    const result = this.#awaited && document.querySelector(`[data-result-of="${this.#awaited}"]`);
    if (!result) return;
    this.#awaited = "";
    if (document.activeElement !== byId("code")) result.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} flaw */
  async #showLine({ dataset: { line, source = "" } }) {
    if (source !== "try" && source !== this.#original.version && !(await this.#load(source))) return;
    this.#editor.goTo(Number(line));
    byId("editor").scrollIntoView({ block: "nearest" });
  }
}

export function startWorkbench() {
  const openWhatIsLinked = () => document.querySelector("details:target")?.setAttribute("open", "");
  addEventListener("hashchange", openWhatIsLinked);
  addEventListener("load", openWhatIsLinked);
  if (matchMedia("(min-width: 60rem)").matches) document.querySelector("[data-open-if-wide]")?.setAttribute("open", "");
  new Workbench();
}
