// This file sends forms, keeps a served page up to date, and fetches more of a long game.
import { byId, embedded } from "../../report/page/dom.js";
import { linkedStep, linkOf } from "../../report/page/game_links.js";
import { search } from "../../report/page/standings.js";
import { Viewer } from "../../report/page/viewer.js";
import { startTable } from "./play.js";
import { post } from "./post.js";

// The script sends each form, because a plain form without a referrer would not name its origin.
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [button, alert] = [form.querySelector("button"), form.querySelector("[role=alert]")];
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  [button.disabled, alert.textContent] = [true, ""];
  try {
    if (form.elements.file?.files[0]?.size > Number(form.dataset.mostBytes)) throw new Error(form.dataset.tooLarge);
    const answer = await post(form.getAttribute("action"), new FormData(form));
    if (answer.location) location.assign(answer.location);
    else {
      form.reset();
      await refresh();
    }
  } catch (error) {
    alert.textContent = error.message;
  }
  button.disabled = false;
});

// A file that is dropped anywhere on the page is uploaded, and not opened in the page's place.
function takeDrops(form) {
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", kind === "dragover");
      if (kind !== "drop" || !event.dataTransfer.files.length) return;
      const isFolder = event.dataTransfer.items[0].webkitGetAsEntry?.()?.isDirectory;
      if (isFolder || event.dataTransfer.files.length > 1) {
        form.querySelector("[role=alert]").textContent = "Drop one file. Zip a folder or several files first.";
      } else {
        form.elements.file.files = event.dataTransfer.files;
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
    const { scrollLeft, scrollTop } = old.querySelector(".scroll") ?? {};
    const focused = old.contains(document.activeElement) && document.activeElement.getAttribute("href");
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
if (byId("file")) takeDrops(byId("file").form);
if (byId("replays")) startGamePage();
if (byId("table")) startTable();
