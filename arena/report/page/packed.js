// This module reads the replays that packing.py has put into a file. It unpacks only what is asked for.
import { embedded } from "./dom.js";

/** @type {{games: Record<string, [plain: string, chunk: number]>, chunks: string[]} | undefined} */
let packed;
/** @type {{number: number, replays: Promise<any[]>} | undefined} */
let latest;

/** @param {string} chunk @returns {Promise<any[]>} */
async function unpack(chunk) {
  const bytes = Uint8Array.from(atob(chunk), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Return the replay with this permanent or plain id, or undefined if the file lacks it. @param {string} id */
export async function findReplay(id) {
  const { games, chunks } = (packed ??= embedded("replays"));
  const permanent = Object.hasOwn(games, id) ? id : Object.keys(games).find((key) => games[key][0] === id);
  if (permanent === undefined) return undefined;
  const number = games[permanent][1];
  if (!latest || latest.number !== number) latest = { number, replays: unpack(chunks[number]) };
  return (await latest.replays).find((replay) => replay.id === permanent);
}
