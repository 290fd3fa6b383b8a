// Whose move it is and what is asked, in a line. The dock shows it, and screen readers hear it.

import { listed, seatPlaceholder } from "../words.js";

/**
 * @param {import("./client.js").TableClient} client
 * @returns {{state: string, detail: string}}
 */
export function headline({ view, reveal, myMove, me, log }) {
  const others = listed(view.to_act.map(seatPlaceholder));
  if (reveal) return { state: log[reveal.told - 1] ?? "Look at the table.", detail: "" };
  if (view.result)
    return { state: verdict(view.result), detail: `Game over: ${view.result.reason}.` };
  if (view.trouble) return { state: view.trouble, detail: "" };
  if (view.status === "waiting") {
    const free = view.seats.filter((sitter) => !sitter || sitter.invited).length;
    return { state: `Waiting for ${free} more player${free === 1 ? "" : "s"}.`, detail: "" };
  }
  if (view.deserted) return { state: "Every player is away, so the game waits.", detail: "" };
  if (me?.away) return { state: "A bot is playing for you.", detail: "" };
  if (myMove) return { state: "Your move.", detail: view.prompt };
  if (view.writing && view.sealed_move)
    return { state: "Your orders are in.", detail: `Waiting for ${others}.` };
  if (view.sealed_move)
    return { state: `Sealed: ${view.sealed_move}.`, detail: `Waiting for ${others}.` };
  return {
    state: `Waiting for ${others}.`,
    detail: view.in_secret ? "Moves are sealed until all are in." : "",
  };
}

/** @param {Result} result */
export function verdict({ winners }) {
  if (!winners.length) return "Nobody won.";
  return `${listed(winners.map(seatPlaceholder))} ${winners.length > 1 ? "shared the win" : "won"}.`;
}
