// This module sends requests to the server.

/** A Refusal is a request that failed. Its `status` is 0 if no answer came. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Return the server's JSON answer, or throw a Refusal.
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function ask(url, options) {
  let response;
  try {
    response = await fetch(url, { ...options, headers: { Accept: "application/json" } });
    if (response.ok) return await response.json();
  } catch {
    throw new Refusal("The server cannot be reached. Try again.", 0);
  }
  const answer = await response.json().catch(() => ({ error: `The server refused: ${response.statusText}.` }));
  throw new Refusal(answer.error, response.status);
}

/** @param {string} url @param {BodyInit} body @param {AbortSignal} [signal] */
export const post = (url, body, signal) => ask(url, { method: "POST", body, signal });

/** @param {string} url */
export const get = (url) => ask(url, {});
