// This module keeps the address bar at the step that is shown, and copies that link.
import { copyText } from "./clipboard.js";
import { field, part } from "./viewer_parts.js";

let [retry, notice] = [0, 0];

/** @param {string} hash */
export function writeAddress(hash) {
  clearTimeout(retry);
  const before = location.hash;
  try {
    history.replaceState(history.state, "", hash);
  } catch {
    // Browsers refuse to rewrite the address too often, and only some of them raise an error.
  }
  if (location.hash !== hash) retry = setTimeout(() => location.hash === before && writeAddress(hash), 1000);
}

/** Copy a link. Where the browser refuses, show it to be copied by hand. @param {string} hash */
export async function copyLink(hash) {
  const [text, label] = [field("link-text"), /** @type {Element} */ (part("copy-link").firstElementChild)];
  text.value = new URL(hash, location.href).href;
  const isCopied = await copyText(text.value);
  text.hidden = isCopied;
  if (!isCopied) text.select();
  label.textContent = isCopied ? "Link copied" : "Copy it below";
  clearTimeout(notice);
  notice = setTimeout(() => (label.textContent = "Copy link"), 2500);
}
