// Draws the frames that Python supplies. It knows shapes, and nothing of any game's rules.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const games = JSON.parse(byId("games").textContent);
  if (!games.length) return;
  let game = games[0];
  let step = 0;
  let timer = null;

  function element(className, ...children) {
    const node = document.createElement("span");
    node.className = className;
    node.append(...children);
    return node;
  }

  function svg(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  const worm = () =>
    svg("svg", { class: "worm", viewBox: "0 0 20 12" }, svg("path", { d: "M2 8Q5 0 8 6T14 6T18 4" }));
  const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
  const pip = (at) => svg("circle", { cx: 5 + 5 * (at % 3), cy: 5 + 5 * Math.floor(at / 3), r: 1.8 });
  const badge = (seat) => element(`badge seat seat${seat}`, String(seat));

  function piece([shape, text, note, seat, faint]) {
    const node = element(`${shape} seat seat${seat}${faint ? " faint" : ""}`);
    const marks = [...note].map((mark) => (mark === "~" ? worm() : mark));
    if (shape === "tile") {
      if (text) node.append(element("", text), element("note", ...marks));
      else node.classList.add("empty");
    } else if (shape === "die") {
      if (note) node.append(...marks);
      else node.append(PIPS[text] ? svg("svg", { viewBox: "0 0 20 20" }, ...PIPS[text].map(pip)) : text);
    } else if (shape === "hole") {
      const button = seat === null ? [] : [element(`button seat seat${seat}`, String(seat))];
      node.append(text, element("slot", ...button));
      node.classList.toggle("marked", Boolean(note));
    } else {
      node.append(shape === "button" ? String(seat) : text);
    }
    if (shape !== "text") {
      node.setAttribute("role", "img");
      node.title = [shape, text, note, seat === null ? "" : `seat ${seat}`].join(" ").trim();
    }
    return node;
  }

  function player(seat) {
    const name = document.createElement("strong");
    name.append(badge(seat), game.players[seat]);
    return name;
  }

  function show(wanted) {
    const last = game.first + game.frames.length - 1;
    step = Math.max(game.first, Math.min(last, wanted));
    const [seat, caption, rows] = game.frames[step - game.first];
    byId("caption").replaceChildren(...(seat === null ? [] : [player(seat), " "]), caption);
    byId("board").replaceChildren(
      ...rows.flatMap((row) => {
        const [label, owner, pieces] = game.rows[row];
        return [
          element("label", ...(owner === null ? [] : [player(owner)]), label),
          element("pieces", ...pieces.map((index) => piece(game.pieces[index]))),
        ];
      }),
    );
    const faults = game.faults.filter(([, at]) => at <= step);
    byId("outcome").replaceChildren(
      ...faults.map(([who, at, text]) => element("bad", `Fault of ${game.players[who]} at step ${at}: ${text}`)),
      element("", step === game.steps ? `Result: ${game.result}` : ""),
    );
    Object.assign(byId("slider"), { min: game.first, max: last, value: step });
    byId("game").value = game.id;
    byId("link").textContent = `Step ${step} of ${game.steps}`;
    byId("link").href = `#game=${game.permanent}&step=${step}`;
    if (step === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  function go(wanted) {
    pause();
    show(wanted);
    // Some browsers refuse to rewrite the address this often. The link beside the slider still holds it.
    try { history.replaceState(null, "", byId("link").hash); } catch {}
  }

  function toggle() {
    if (timer) return go(step);
    if (step === game.first + game.frames.length - 1) show(0);
    byId("play").textContent = "Pause";
    timer = setInterval(() => show(step + 1), 600);
  }

  const find = (id) => games.find((one) => one.permanent === id || one.id === id);

  function open(id, wanted) {
    game = find(id) ?? game;
    go(Number.isInteger(wanted) ? wanted : (game.faults[0]?.[1] ?? 0));
  }

  function followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    if (!find(link.get("game"))) return;
    open(link.get("game"), parseInt(link.get("step"), 10));
    byId("replays").scrollIntoView();
    byId("viewer").focus({ preventScroll: true });
  }

  for (const one of games) {
    const label = `${one.tournament}: ${one.players.join(" v ")}${one.faults.length ? " (fault)" : ""} · ${one.id}`;
    byId("game").append(new Option(label, one.id));
  }
  const actions = {
    first: () => go(0),
    back: () => go(step - 1),
    play: toggle,
    next: () => go(step + 1),
    last: () => go(Infinity),
  };
  const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("game").addEventListener("change", (event) => open(event.target.value));
  document.addEventListener("keydown", (event) => {
    const inViewer = byId("viewer").contains(event.target);
    const isArrow = event.key.startsWith("Arrow") && event.target === document.body;
    const isOwnKey = event.target.tagName === "SELECT" || (event.key === " " && event.target.tagName === "BUTTON");
    if (!keys[event.key] || !(inViewer || isArrow) || isOwnKey || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  addEventListener("hashchange", followLink);
  show(0);
  followLink();
})();
