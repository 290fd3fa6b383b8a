// /t/ID/replay: a finished game, step by step, with every card shown.

import { h } from "../dom.js";
import { fetchGames, gameNamed, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { showInTab } from "../shell/notices.js";
import { rulesButton } from "../shell/rules.js";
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
  drawBar({ title: `${game.title}: replay`, buttons: rulesButton(game, view.options) });
  showInTab(`${game.title}: replay · Kibitz`, false);
  showReplayViewer(
    { game, seats: view.seats, seat: null },
    { first, fetchFrame, result: view.result },
    [h("a.button", { href: `/t/${id}` }, "Back to the table"), recordLink(id)],
  );
}
