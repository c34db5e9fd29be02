// This file starts the parts that a served page has.
import { byId, embedded } from "../../report/page/dom.js";
import { linkedStep, linkOf } from "../../report/page/game_links.js";
import { Show } from "../../report/page/show.js";
import { search } from "../../report/page/standings.js";
import { Viewer } from "../../report/page/viewer.js";
import { startClocks } from "./clocks.js";
import { startForms } from "./forms.js";
import { keepUp, onRefresh } from "./live.js";
import { startLobby } from "./lobby.js";
import { startTable } from "./play.js";
import { post } from "./post.js";
import { startSession } from "./session.js";
import { startWorkbench } from "./workbench.js";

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

function startShow() {
  const [replays, { reached }] = [embedded("show-replays"), byId("slide").dataset];
  const release = () => void (reached && post(reached, "").catch(() => setTimeout(release, 3000)));
  new Show(async (id) => replays[id], release).open();
}

startForms();
onRefresh(search);
if (byId("connection")) keepUp();
if (byId("site")) {
  startClocks();
  startSession();
}
if (byId("editor")) startWorkbench();
if (byId("replays")) startGamePage();
if (byId("lobby")) startLobby(byId("lobby"));
if (byId("table")) startTable();
if (byId("slides")) startShow();
