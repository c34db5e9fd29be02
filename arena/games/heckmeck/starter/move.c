/* Keep the highest face on offer. Face 6 is the worm, and counts 5. */
Move best = view->moves.items[view->moves.count - 1];
int face = best.face, total = view->total;
bool has_worm = face == 6;
for (int i = 0; i < view->roll.count; i++)
    if (view->roll.items[i] == face) total += face == 6 ? 5 : face;
for (int i = 0; i < view->kept.count; i++)
    if (view->kept.items[i] == 6) has_worm = true;

/* The last move steals if that is possible, and otherwise stops. */
if (strcmp(best.action, "steal") == 0 || (has_worm && total >= view->grill.items[0])) return best;
for (int i = 0; i < view->moves.count; i++) {
    Move move = view->moves.items[i];
    if (move.face == face && strcmp(move.action, "roll") == 0) return move;
}
return best;
