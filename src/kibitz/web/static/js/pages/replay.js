// /t/ID/replay: a finished game, step by step, with every card shown.

import { h } from "../dom.js";
import { fetchGames, gameNamed, request, watchTable } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { myTables, onMyTables, refreshMyTables } from "../shell/my-tables.js";
import { showInTab } from "../shell/notices.js";
import { rulesButton } from "../shell/rules.js";
import { seatAt } from "../storage.js";
import { allowEnlarging } from "../table/enlarging.js";
import { recordLink } from "../table/game-over.js";
import { showReplayViewer } from "../table/replay-viewer.js";

/** @param {string} id */
export async function showReplay(id) {
  /** @type {(step: number) => Promise<Frame>} */
  const fetchFrame = (step) => request("GET", `/client/tables/${id}/replay/${step}`);
  /** @type {[Game[], View, Frame]} */
  const [games, view, first] = await Promise.all([
    fetchGames(id),
    request("GET", `/api/tables/${id}`),
    fetchFrame(0),
  ]);
  const game = gameNamed(games, view.game);
  allowEnlarging(game);
  const drawReplayBar = (/** @type {Content} */ buttons) =>
    drawBar({ title: `${game.title}: replay`, buttons });
  drawReplayBar(rulesButton(game, view.options));
  // The offer takes the place of Rules, since a phone's bar has no room for both.
  onMyTables(() => drawReplayBar(rematchOffer(id) ?? rulesButton(game, view.options)));
  const held = seatAt(id);
  const onView = (/** @type {View} */ { rematch }) => rematch && refreshMyTables();
  if (held) watchTable(id, held.token, { view: onView, lost() {}, refused() {} });
  showInTab(`${game.title}: replay · Kibitz`, false);
  showReplayViewer(
    { game, seats: view.seats, seat: null },
    { first, fetchFrame, result: view.result },
    [h("a.button", { href: `/t/${id}` }, "Back to the table"), recordLink(id)],
  );
}

/**
 * A link to this table's rematch, if that is waiting for me.
 * @param {string} id
 */
function rematchOffer(id) {
  const offered = myTables.find((table) => table.id === id)?.rematch;
  const rematch = myTables.find((table) => table.id === offered);
  if (!rematch?.waitsFor) return null;
  return h("a.button.rematch-offer", { href: `/t/${rematch.id}` }, rematch.waitsFor);
}
