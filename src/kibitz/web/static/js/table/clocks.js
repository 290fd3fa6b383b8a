// A table's clock.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { duration } from "../words.js";

const LONG_WINDOW = 60; // seconds

/** @param {import("./client.js").TableClient} client */
export function drawClock({ view, now, isHurried }) {
  if (isHurried && view.window?.closes) return drawTimeLeft(view.window.closes - now);
  // Those who are not asked see only the window's bar, unless it is open for a long while.
  if (view.window && !view.window.waiting.length && view.window.seconds < LONG_WINDOW) return null;
  if (view.clock_stopped) return h("span.clock.stopped", {}, icon("clock"), "Stopped");
  const forBots = !view.window && view.to_act.every((seat) => view.seats[seat]?.bot);
  if (!view.deadline || forBots) return null;
  const most = (view.master === null && !view.window && view.clock) || Infinity;
  return drawTimeLeft(Math.min(view.deadline - now, most));
}

/** @param {number} seconds */
function drawTimeLeft(seconds) {
  const left = Math.ceil(Math.max(seconds, 0));
  const text =
    left < 3600 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : duration(left);
  return h(
    "span.clock",
    { role: "timer", "aria-label": `${duration(left)} left`, class: { urgent: left <= 10 } },
    icon("clock"),
    text,
  );
}

/**
 * A bar that runs down while reactions are open. It is not shown to someone who is waited for.
 * @param {import("./client.js").TableClient} client
 */
export function drawWindowTimer({ view: { window, decision, seat }, now }) {
  if (window?.waiting.includes(seat ?? -1)) return null;
  if (!window?.closes || (window.closes < now && window.waiting.length)) return null;
  // It is drawn once a second, and glides to where it will be at the next drawing.
  const left = Math.min(Math.max((window.closes - now - 1) / window.seconds, 0), 1);
  return h("div.window-timer", { key: `window ${decision}`, style: { "--left": left } });
}

/** @param {import("./client.js").TableClient} client */
export function drawMoreTime(client) {
  const title = "The table will wait for you, and everyone will see that.";
  const props = { key: "more time", type: "button", title, onclick: () => client.askForTime() };
  return client.isHurried && h("button.more-time", props, icon("clock"), "More time");
}

/**
 * What the clock does, in words for those who are about to sit down.
 * @param {Game} game
 * @param {number | null} clock
 */
export function clockTerms(game, clock) {
  if (game.by_hand)
    return clock
      ? "When time runs out, the turn closes with the orders that are in."
      : "With no clock, each turn stays open until the game master closes it or sets a deadline.";
  return clock
    ? "When time runs out, a move is made for you. After two in a row, a bot plays for you until you return."
    : "With no clock, the table waits for each player, however long they take.";
}
