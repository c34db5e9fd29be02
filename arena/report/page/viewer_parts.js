// These functions find the parts of viewer.html, and keep what a person has chosen there.
import { store, stored } from "./storage.js";

/** Return the viewer's element with this id. @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.querySelector(`#viewer #${id}`));

/** Return the viewer's form control with this id. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/** Return the element at or around an event's target that leads to a step. @param {Event} event */
export const stepTarget = (event) => /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-step]"));

/** Set a switch as it was last left in this browser. @param {string} id */
export function recall(id) {
  const kept = stored(`arena-${id}`);
  if (kept) field(id).checked = kept === "true";
}

/** @param {string} id */
export const remember = (id) => store(`arena-${id}`, String(field(id).checked));
