// Keep the highest face on offer. Face 6 is the worm, and counts 5.
Move best = view.moves[view.moves.length - 1];
int total = view.total;
boolean hasWorm = best.face == 6;
for (int die : view.roll) {
    if (die == best.face) total += Math.min(die, 5);
}
for (int die : view.kept) {
    if (die == 6) hasWorm = true;
}
// The last move steals if that is possible, and otherwise stops.
if (best.action.equals("steal") || (hasWorm && total >= view.grill[0])) return best;
for (Move move : view.moves) {
    if (move.face == best.face && move.action.equals("roll")) return move;
}
return best;
