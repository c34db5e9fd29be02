// This bot answers each line of JSON with one line.
// Notes go to console.error, which ends up in the log.
const lines = require("node:readline").createInterface({ input: process.stdin });

function choose({ roll, kept, total, grill, moves }) {
  const face = parseInt(moves.at(-1));
  const points = total + Math.min(face, 5) * roll.filter((die) => die === face).length;
  const earnsTile = points >= grill[0] && (face === 6 || kept.includes(6));
  const wishes = earnsTile ? ["steal", "stop"] : ["steal", "roll", "stop"];
  return wishes.map((action) => `${face} ${action}`).find((move) => moves.includes(move));
}

lines.on("line", (line) => {
  const request = JSON.parse(line);
  const answer = request.protocol ? { ready: true } : { id: request.id, move: choose(request.view) };
  console.log(JSON.stringify(answer));
});
