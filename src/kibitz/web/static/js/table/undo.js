// Undo: the button, the request to the other players, their answer, and what was undone.
//
// To mount it, call all three functions on every redraw of a table in play:
// - `undoButton(client)` goes among the action bar's tools. A player has it for the whole game, greyed
//   when there is nothing to undo, so it keeps its place. Pressing it then says why. While a request
//   is open it is gold, and brings back the notice if that was closed to look at the table.
// - `undoNotice(client)` goes anywhere in the page, once. It is the open request, which floats over
//   the action bar and takes no room. It is a live region, so nothing else needs to announce it.
// - `undoOutcome(client)` goes in the action bar. For a few seconds, it says how an undo ended.

import { h } from "../dom.js";
import { icon, iconButton } from "../pieces/icons.js";
import { alertPlayer, announce } from "../shell/notices.js";
import { richText, seatPlaceholder, spokenText } from "../words.js";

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
  const undo = currentUndo(client);
  const content = undo?.state === "asked" && drawRequest(client, undo);
  return h("div.undo-notice", { role: "status", "data-undo": content && "asked" }, content);
}

/** @param {TableClient} client */
export function undoOutcome(client) {
  const undo = currentUndo(client);
  if (!undo || undo.state === "asked") return null;
  return drawText(client, undo, { "data-undo": undo.state });
}

/**
 * The request or the outcome that is to be shown. This also starts the timers of a new one.
 * @param {TableClient} client
 */
function currentUndo(client) {
  const { view, viewpoint, drafts, redraw } = client;
  const { undo } = view;
  if (!undo || view.status !== "playing" || !client.heardAt) return null;
  const key = `${undo.number} ${undo.state}`;
  if (notice.key !== key) {
    // The outcome that was last shown is stored with the seat's drafts, which outlast a reload.
    const fresh = { key, ready: false, dismissed: drafts.get("undo").shown === key };
    notice = fresh;
    /** @type {(delay: number, changes: Partial<typeof notice>) => void} */
    const after = (delay, changes) =>
      void setTimeout(() => {
        Object.assign(fresh, changes);
        redraw();
      }, delay);
    if (undo.state === "asked") {
      after(IGNORE_TAPS_MS, { ready: true });
      if (mustAnswer(undo, view.seat)) alertPlayer(view.id, client.game.title, "Undo requested");
    } else if (!fresh.dismissed) {
      announce(spokenText(viewpoint, describe(undo, view.seat).join(" ")));
      // An animation frame waits for the tab to be shown, so nobody misses the outcome.
      requestAnimationFrame(() => {
        drafts.set("undo", { shown: key });
        after(SHOW_OUTCOME_MS, { dismissed: true });
      });
    }
  }
  return notice.dismissed ? null : undo;
}

/** @type {(undo: Undo, viewer: number | null) => boolean} */
const mustAnswer = ({ waiting }, viewer) => waiting.includes(viewer ?? -1);

/** @type {(client: TableClient, undo: Undo, props?: Record<string, string>) => Tag} */
function drawText({ view, viewpoint }, undo, props = {}) {
  const [headline, detail] = describe(undo, view.seat);
  return h("p", props, h("b", {}, richText(viewpoint, headline)), " ", richText(viewpoint, detail));
}

/**
 * @param {TableClient} client
 * @param {Undo} undo
 */
function drawRequest(client, undo) {
  const { seat } = client.view;
  const dismiss = () => {
    notice.dismissed = true;
    client.redraw();
  };
  /** @type {(label: string, agree: boolean) => Tag} */
  const answer = (label, agree) => {
    const send = () => client.ask("PUT", `undo/${undo.number}`, { agree });
    const onclick = () => notice.ready && client.whileBusy(send);
    const props = { type: "button", "aria-disabled": !notice.ready, class: { primary: agree } };
    return h("button", { ...props, key: label, onclick }, label);
  };
  const buttons = mustAnswer(undo, seat)
    ? [answer("Allow", true), answer("Decline", false)]
    : undo.seat === seat && answer("Withdraw", false);
  return [
    drawText(client, undo),
    buttons && h("div.undo-buttons", {}, buttons),
    iconButton("close", "Close this notice", { onclick: dismiss }),
  ];
}

/**
 * A headline and its detail.
 * @param {Undo} undo
 * @param {number | null} viewer
 */
function describe(undo, viewer) {
  const { state, seat, move, line, later, waiting, declined_by } = undo;
  const who = seatPlaceholder(seat);
  const what = seat === viewer ? `“${move}”` : "their last move";
  const rest = later ? `, and the ${later === 1 ? "move" : `${later} moves`} after it` : "";
  const told = seat === viewer || !line ? "" : `“${line}”`;
  switch (state) {
    case "asked": {
      const whom = waiting.length > 1 ? `${waiting.length} players` : seatPlaceholder(waiting[0]);
      const wait = mustAnswer(undo, viewer) ? "" : `Waiting for ${whom} to agree.`;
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
