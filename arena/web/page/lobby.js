// This module keeps each form of the lobby in step with what has been chosen in it.

/** @param {HTMLFormElement} form */
function update(form) {
  const chosen = /** @type {HTMLInputElement} */ (form.querySelector("input:checked"));
  /** @type {HTMLElement} */ (form.querySelector("[data-chosen]")).textContent = chosen.dataset.name ?? "";
  const players = Number(new FormData(form).get("players"));
  for (const label of form.querySelectorAll("label")) {
    if (label.dataset.opponent) label.hidden = Number(label.dataset.opponent) >= players;
  }
}

/** Scroll the list of opponents, and not the page, to the chosen one. @param {HTMLFormElement} form */
function revealChosen(form) {
  const row = /** @type {HTMLElement} */ (form.querySelector("label:has(input:checked)"));
  const list = /** @type {HTMLElement} */ (row.parentElement);
  list.scrollTop = row.offsetTop - list.clientHeight / 2;
}

/** @param {HTMLElement} lobby */
export function startLobby(lobby) {
  for (const form of lobby.querySelectorAll("form")) {
    form.addEventListener("change", () => update(form));
    // A browser restores a form's choices only after the scripts have run.
    addEventListener("pageshow", () => update(form));
    revealChosen(form);
  }
}
