// These functions read the page that the script is in.

/** Return the element with this id, which the page must have. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Return the JSON in the script element with this id, or null. @param {string} id */
export const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

export const fragment = () => new URLSearchParams(location.hash.slice(1));
