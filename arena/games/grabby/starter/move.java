if (view.phase.equals("dial")) return view.moves[game.random.nextInt(view.moves.length)];

// Bet near our own dial plus an average dial for each opponent.
double guess = view.dial == null ? 0 : view.dial;
for (int seat = 0; seat < game.players; seat++) {
    if (seat != view.seat && view.buttons[seat] > 0) guess += 1.5;
}
Move best = view.moves[0];
double bestWorth = Double.NEGATIVE_INFINITY;
for (Move move : view.moves) {
    if (move.action.equals("pass")) continue;
    double worth = -Math.abs(move.number - guess);
    // After a hit, take a button from the opponent who has the most.
    if (move.action.equals("remove")) worth = view.buttons[move.number];
    if (worth > bestWorth) {
        best = move;
        bestWorth = worth;
    }
}
return best;
