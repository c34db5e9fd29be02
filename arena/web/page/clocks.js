// This module shows times in the reader's own zone, and counts down to the deadline by the server's clock.
import { byId } from "../../report/page/dom.js";
import { onRefresh, refresh } from "./live.js";

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const FORMS = {
  short: { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" },
  long: { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" },
};

/** Return a time span in its two largest units. @param {number} seconds */
function inWords(seconds) {
  const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} ${days === 1 ? "day" : "days"} ${hours} h`;
  return hours ? `${hours} h ${minutes} min` : `${minutes} min ${seconds % 60} s`;
}

export function startClocks() {
  const serverLead = Date.parse(byId("site").getAttribute("content") ?? "") - Date.now();
  const countDown = () => {
    for (const clock of document.querySelectorAll("[data-countdown]")) {
      const seconds = Math.ceil((Date.parse(clock.getAttribute("data-countdown") ?? "") - Date.now() - serverLead) / 1000);
      const words = seconds > 0 ? `${inWords(seconds)} left` : "Time is up";
      if (seconds <= 0 && clock.textContent?.endsWith("left")) refresh();
      clock.textContent = words;
      clock.classList.toggle("urgent", seconds < 600);
    }
  };
  onRefresh(() => {
    for (const time of document.querySelectorAll("time")) {
      if (time.dataset.local) time.textContent = new Date(time.dateTime).toLocaleString([], FORMS[time.dataset.local]);
    }
    countDown();
  });
  setInterval(countDown, 1000);
}
