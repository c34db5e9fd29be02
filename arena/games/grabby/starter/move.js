if (view.phase === "dial") return game.random.choice(view.moves);
// Bet near our own dial plus an average dial for each opponent.
const opponents = view.buttons.filter((buttons) => buttons > 0).length - 1;
const guess = view.dial + 1.5 * opponents;
// After a hit, take a button from the opponent who has the most.
const worth = (move) =>
  view.phase === "remove" ? view.buttons[move.number] : -Math.abs(move.number - guess);
const options = view.moves.filter((move) => move.action !== "pass");
return options.reduce((best, move) => (worth(move) > worth(best) ? move : best));
