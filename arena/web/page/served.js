// This file sends forms, keeps a served page up to date, and fetches more of a long game.
import { byId, embedded } from "../../report/page/dom.js";
import { linkedStep, linkOf } from "../../report/page/game_links.js";
import { search } from "../../report/page/standings.js";
import { Viewer } from "../../report/page/viewer.js";
import { startLobby } from "./lobby.js";
import { startTable } from "./play.js";
import { post } from "./post.js";

/** @param {HTMLFormElement} form @param {string} text */
function alertIn(form, text) {
  /** @type {Element} */ (form.querySelector("[role=alert]")).textContent = text;
}

/** @param {HTMLFormElement} form */
const fileField = (form) => /** @type {HTMLInputElement | null} */ (form.elements.namedItem("file"));

// The script sends each form, because a plain form without a referrer would not name its origin.
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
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
  } catch (error) {
    alertIn(form, /** @type {Error} */ (error).message);
  }
  button.disabled = false;
});

/** Upload a file that is dropped anywhere on the page, and do not open it in the page's place. @param {HTMLInputElement} field */
function takeDrops(field) {
  const form = /** @type {HTMLFormElement} */ (field.form);
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind !== "drop" || !event.dataTransfer?.files.length) return;
      const isFolder = event.dataTransfer.items[0].webkitGetAsEntry?.()?.isDirectory;
      if (isFolder || event.dataTransfer.files.length > 1) alertIn(form, "Drop one file. Zip a folder or several files first.");
      else {
        field.files = event.dataTransfer.files;
        form.requestSubmit();
      }
    });
  }
}

const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

async function refresh() {
  const response = await fetch(location.pathname + location.search).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = byId(part.id);
    if (!old || served.get(part.id) === part.innerHTML) continue;
    served.set(part.id, part.innerHTML);
    const { scrollLeft, scrollTop } = old.querySelector(".scroll") ?? { scrollLeft: 0, scrollTop: 0 };
    const focused = old.contains(document.activeElement) && document.activeElement?.getAttribute("href");
    old.replaceChildren(...part.childNodes);
    old.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
    [...old.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
  }
  search();
}

async function keepUp() {
  let waited = 0;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const patience = document.querySelector("[data-waiting]") ? 1 : document.querySelector(".pill.busy, #news .note") ? 3 : 8;
    if (++waited >= patience && !document.hidden) {
      waited = 0;
      await refresh();
    }
  }
}

function startGamePage() {
  const [replay] = embedded("replays").games;
  const viewer = new Viewer({
    address: (step) => `#step=${step}`,
    outside: (step, hash) => location.replace(`?around=${step}${hash}`),
    linkOf,
  });
  const follow = () => viewer.open(replay, linkedStep());
  addEventListener("hashchange", follow);
  follow();
}

if (served.size) keepUp();
if (byId("file")) takeDrops(/** @type {HTMLInputElement} */ (byId("file")));
if (byId("replays")) startGamePage();
if (byId("lobby")) startLobby(byId("lobby"));
if (byId("table")) startTable();
