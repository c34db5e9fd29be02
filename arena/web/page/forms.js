// This module sends the pages' forms, takes dropped files, and copies links.
import { copyText } from "../../report/page/clipboard.js";
import { byId } from "../../report/page/dom.js";
import { refresh } from "./live.js";
import { post } from "./post.js";

/** @param {HTMLFormElement} form @param {string} text */
function alertIn(form, text) {
  /** @type {Element} */ (form.querySelector("[role=alert]")).textContent = text;
}

/** @param {HTMLFormElement} form */
const fileField = (form) => /** @type {HTMLInputElement | null} */ (form.elements.namedItem("file"));

/** Return what to ask before a form is sent, which may depend on the option chosen. @param {HTMLFormElement} form */
const questionOf = (form) => form.querySelector("option[data-confirm]:checked")?.getAttribute("data-confirm") ?? form.dataset.confirm;

/** The script sends each form, because a plain form without a referrer would not name its origin. @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const question = questionOf(form);
  if (question && !confirm(question)) return;
  button.disabled = true;
  alertIn(form, "");
  try {
    if ((fileField(form)?.files?.[0]?.size ?? 0) > Number(form.dataset.mostBytes)) throw new Error(form.dataset.tooLarge);
    const answer = await post(form.getAttribute("action") ?? "", new FormData(form));
    if (answer.location) {
      // The button stays disabled while the next page loads, and works again if the visitor comes back.
      addEventListener("pageshow", () => (button.disabled = false), { once: true });
      return location.assign(answer.location);
    }
    form.reset();
    await refresh();
    form.dispatchEvent(new CustomEvent("sent", { detail: answer }));
  } catch (error) {
    alertIn(form, /** @type {Error} */ (error).message);
  }
  button.disabled = false;
}

/** Upload a file that is dropped anywhere on the page, and do not open it in the page's place. @param {HTMLInputElement} field */
function takeDrops(field) {
  const form = /** @type {HTMLFormElement} */ (field.form);
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind !== "drop") return;
      form.scrollIntoView({ block: "nearest" });
      const isFolder = event.dataTransfer.items[0].webkitGetAsEntry?.()?.isDirectory;
      if (isFolder || event.dataTransfer.files.length > 1) alertIn(form, "Drop one file. Zip a folder or several files first.");
      else {
        field.files = event.dataTransfer.files;
        form.requestSubmit();
      }
    });
  }
}

/** @param {MouseEvent} event */
async function copyLink(event) {
  const button = /** @type {Element} */ (event.target).closest("[data-copy]");
  if (!button) return;
  const label = /** @type {Element} */ (button.firstElementChild);
  label.textContent = (await copyText(button.getAttribute("data-copy") ?? "")) ? "Copied" : "Not copied";
  setTimeout(() => (label.textContent = "Copy link"), 2500);
}

export function startForms() {
  document.addEventListener("submit", send);
  document.addEventListener("click", copyLink);
  if (byId("file")) takeDrops(/** @type {HTMLInputElement} */ (byId("file")));
}
