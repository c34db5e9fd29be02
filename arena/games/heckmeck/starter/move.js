// Keep the highest face on offer. Face 6 is the worm, and counts 5.
const face = view.moves[view.moves.length - 1].face;
const total = view.total + Math.min(face, 5) * view.roll.filter((die) => die === face).length;
const hasWorm = face === 6 || view.kept.includes(6);
const option = (action) => view.moves.find((move) => move.face === face && move.action === action);
if (option("steal")) return option("steal");
if (option("roll") && !(hasWorm && total >= view.grill[0])) return option("roll");
return option("stop");
