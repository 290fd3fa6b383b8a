// A table's clock.

import { h } from "../dom.js";
import { icon } from "../pieces/icons.js";
import { duration } from "../words.js";

/** @param {import("./client.js").TableClient} client */
export function drawClock({ view, now }) {
  if (view.clock_stopped) return h("span.clock.stopped", {}, icon("clock"), "Stopped");
  if (!view.deadline || view.to_act.every((seat) => view.seats[seat]?.bot)) return null;
  const most = (view.master === null && view.clock) || Infinity;
  const left = Math.ceil(Math.min(Math.max(view.deadline - now, 0), most));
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
