// These functions find the parts of viewer.html, and keep what a person has chosen there.

/** Return the viewer's element with this id. @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.querySelector(`#viewer #${id}`));

/** Return the viewer's form control with this id. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (part(id));

/** Return the element at or around an event's target that leads to a step. @param {Event} event */
export const stepTarget = (event) => /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-step]"));

/** Set a switch as it was last left in this browser. @param {string} id */
export function recall(id) {
  try {
    const kept = localStorage.getItem(`arena-${id}`);
    if (kept) field(id).checked = kept === "true";
  } catch {
    // Where storage is refused, a switch lasts only as long as the page.
  }
}

/** @param {string} id */
export function remember(id) {
  try {
    localStorage.setItem(`arena-${id}`, String(field(id).checked));
  } catch {
    // See `recall`.
  }
}
