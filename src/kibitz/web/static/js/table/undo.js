// Undo: the button, the request to the other players, their answer, and what was undone.
//
// To mount it, call both functions on every redraw of a table in play:
// - `undoButton(client)` goes among the action bar's tools. A player has it for the whole game, greyed
//   when there is nothing to undo, so it keeps its place. Pressing it then says why. While a request
//   is open it is gold, and brings back the notice if that was closed to look at the table.
// - `undoNotice(client)` goes anywhere in the page, once. It floats under the bar and takes no
//   room. It is a live region, so nothing else needs to announce an undo.

import { h } from "../dom.js";
import { icon, iconButton } from "../pieces/icons.js";
import { alertPlayer } from "../shell/notices.js";
import { richText, seatPlaceholder } from "../words.js";

/** @typedef {import("./client.js").TableClient} TableClient */

const IGNORE_TAPS_MS = 500; // so that a tap meant for the table can't answer a request
const SHOW_OUTCOME_MS = 6000;

/** The notice that is on the page. */
let notice = { key: "", ready: false, dismissed: false };

/** @param {TableClient} client */
export function undoButton(client) {
  const { status, seat, master, can_undo, decision, undo } = client.view;
  if (status !== "playing" || seat === null || master !== null) return null;
  const pending = undo?.state === "asked";
  const onclick = () => {
    if (!pending) return client.whileBusy(() => client.ask("POST", `undo?decision=${decision}`));
    notice.dismissed = false;
    return client.redraw();
  };
  const disabled = !can_undo && !pending;
  return h(
    "button.tool.undo",
    {
      key: "undo",
      type: "button",
      title: "Undo",
      class: { pending },
      "aria-disabled": disabled,
      onclick,
    },
    icon("undo"),
    h("span", {}, "Undo"),
  );
}

/** @param {TableClient} client */
export function undoNotice(client) {
  const { undo, status } = client.view;
  const content = undo && status === "playing" && drawUndo(client, undo);
  return h("div.undo-notice", { role: "status", "data-undo": content && undo.state }, content);
}

/**
 * @param {TableClient} client
 * @param {Undo} undo
 */
function drawUndo(client, undo) {
  const { view, viewpoint, redraw } = client;
  const mustAnswer = undo.state === "asked" && undo.waiting.includes(view.seat ?? -1);
  const key = `${undo.number} ${undo.state}`;
  /** @type {(changes: Partial<typeof notice>) => void} */
  const update = (changes) => {
    if (notice.key === key) Object.assign(notice, changes);
    redraw();
  };
  if (notice.key !== key) {
    notice = { key, ready: false, dismissed: false };
    setTimeout(update, IGNORE_TAPS_MS, { ready: true });
    // An animation frame waits for the tab to be shown, so nobody misses the outcome.
    if (undo.state !== "asked")
      requestAnimationFrame(() => setTimeout(update, SHOW_OUTCOME_MS, { dismissed: true }));
    if (mustAnswer) alertPlayer(view.id, client.game.title, "Undo requested");
  }
  if (notice.dismissed) return null;

  /** @type {(label: string, agree: boolean) => Tag} */
  const answer = (label, agree) => {
    const send = () => client.ask("PUT", `undo/${undo.number}`, { agree });
    const onclick = () => notice.ready && client.whileBusy(send);
    const props = { type: "button", "aria-disabled": !notice.ready, class: { primary: agree } };
    return h("button", { ...props, key: label, onclick }, label);
  };
  const mayWithdraw = undo.state === "asked" && undo.seat === view.seat;
  const buttons = mustAnswer
    ? [answer("Allow", true), answer("Decline", false)]
    : mayWithdraw && answer("Withdraw", false);
  const [headline, detail] = describe(undo, view.seat, mustAnswer);
  return [
    h("p", {}, h("b", {}, richText(viewpoint, headline)), " ", richText(viewpoint, detail)),
    buttons && h("div.undo-buttons", {}, buttons),
    iconButton("close", "Close this notice", { onclick: () => update({ dismissed: true }) }),
  ];
}

/**
 * A headline and its detail.
 * @param {Undo} undo
 * @param {number | null} viewer
 * @param {boolean} mustAnswer
 */
function describe({ state, seat, move, line, later, waiting, declined_by }, viewer, mustAnswer) {
  const who = seatPlaceholder(seat);
  const what = seat === viewer ? `“${move}”` : "their last move";
  const rest = later ? `, and the ${later === 1 ? "move" : `${later} moves`} after it` : "";
  const told = seat === viewer || !line ? "" : `“${line}”`;
  switch (state) {
    case "asked": {
      const whom = waiting.length > 1 ? `${waiting.length} players` : seatPlaceholder(waiting[0]);
      const wait = mustAnswer ? "" : `Waiting for ${whom} to agree.`;
      return [`${who} asked to undo ${what}${rest}.`, `${told} ${wait}`.trim()];
    }
    case "done":
      return [`${who} undid ${what}${rest}.`, told];
    case "declined":
      return [`${seatPlaceholder(declined_by ?? seat)} declined the undo.`, "The move stands."];
    case "lapsed":
      return ["Play went on before everyone agreed to the undo.", "The move stands."];
  }
}
