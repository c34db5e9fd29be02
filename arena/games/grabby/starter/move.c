if (strcmp(view->phase, "dial") == 0)
    return view->moves.items[random_below(game, view->moves.count)];

/* Bet near our own dial plus an average dial for each opponent. */
double guess = view->dial.value;
for (int seat = 0; seat < game->players; seat++)
    if (seat != view->seat && view->buttons.items[seat] > 0) guess += 1.5;

Move best = view->moves.items[0];
double best_worth = -INFINITY;
for (int i = 0; i < view->moves.count; i++) {
    Move move = view->moves.items[i];
    if (strcmp(move.action, "pass") == 0) continue;
    double worth = -fabs(move.number - guess);
    /* After a hit, take a button from the opponent who has the most. */
    if (strcmp(move.action, "remove") == 0) worth = view->buttons.items[move.number];
    if (worth > best_worth) {
        best = move;
        best_worth = worth;
    }
}
return best;
