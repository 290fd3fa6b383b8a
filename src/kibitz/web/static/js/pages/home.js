// The front page: my tables, and the games.

import { byId, h, render } from "../dom.js";
import { preferences, setPreferences } from "../storage.js";
import { drawCard, hueOf } from "../pieces/cards.js";
import { icon, iconButton } from "../pieces/icons.js";
import { fetchGames, gameNamed, ApiError, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { forgetSeat } from "../shell/held-seats.js";
import { myTables, onMyTables, refreshMyTables } from "../shell/my-tables.js";
import { attempt, showInTab } from "../shell/notices.js";
import { showPrinting } from "../shell/printing.js";
import { showRules } from "../shell/rules.js";
import { duration, listed } from "../words.js";
import { GUEST, openTable } from "./setup.js";

/** @typedef {import("../shell/my-tables.js").MyTable} MyTable */

const TABLES_SHOWN = 4; // Any more are folded away, so that the games stay in view.

export async function showHome() {
  const [games] = await Promise.all([fetchGames(), refreshMyTables()]);
  const draw = () => {
    const rank = (/** @type {MyTable} */ table) => (table.waitsFor ? 0 : isOver(table) ? 2 : 1);
    const rows = myTables
      .toSorted((a, b) => rank(a) - rank(b))
      .map((table) => drawMyTable(table, games));
    const more =
      rows.length > TABLES_SHOWN &&
      h(
        "details",
        {},
        h("summary", {}, `${rows.length - TABLES_SHOWN} more`),
        h("ul.my-tables", {}, rows.slice(TABLES_SHOWN)),
      );
    render(
      byId("page"),
      h(
        "div.page.home",
        {},
        h("h1", {}, "Pull up a chair."),
        h(
          "p.lead",
          {},
          "Games by amateur designers. Play against bots, or send friends a link. Nobody signs up.",
        ),
        rows.length > 0 &&
          h(
            "section",
            {},
            h("h2", {}, "My tables"),
            h("ul.my-tables", {}, rows.slice(0, TABLES_SHOWN)),
            more,
          ),
        h("h2", { class: { unseen: !rows.length } }, "Games"),
        h("ul.games", {}, games.map(drawGame)),
      ),
    );
    showInTab(
      "Kibitz",
      myTables.some(({ to_act, held }) => to_act.includes(held.seat)),
    );
  };
  onMyTables(draw);
  drawBar({});
  draw();
}

/**
 * This page has no box in which to mend a remembered name that the server refuses, so drop it.
 * @param {Record<string, unknown>} settings
 */
async function quickStart(settings) {
  const { name } = preferences();
  try {
    await openTable(settings, name || GUEST);
  } catch (error) {
    if (!(name && error instanceof ApiError && error.code === "bad-request")) throw error;
    await openTable(settings, GUEST);
    setPreferences({ name: "" });
  }
}

/** @param {Game} game */
function drawGame(game) {
  const { name, title, players, typical } = game;
  const bots = Array.from({ length: typical }, (_, seat) => (seat ? "medium" : null));
  const play = () => attempt(() => quickStart({ game: name, bots }));
  const [cards, hue] = [Object.keys(game.cards), hueOf(title)];
  const cover = [0, 1, 2, 3].map(
    (at) => cards[Math.floor(((at + ((hue * (at + 3)) % 13) / 13) * cards.length) / 4)] ?? null,
  );
  const counts = players.length > 1 ? `${players[0]} to ${players.at(-1)}` : players[0];
  const named = (/** @type {string} */ label) => ({ "aria-label": `${label}: ${title}` });
  return h(
    "li.sheet.game",
    {},
    h(
      "div.cover",
      { style: { "--hue": hue } },
      cards.length
        ? cover.map((card) => drawCard(game, card))
        : icon(game.by_hand ? "talk" : "globe"),
    ),
    h("h3", {}, title),
    h("p", {}, game.summary),
    h(
      "p.faint",
      {},
      `${counts} players · `,
      h(
        "button.link",
        { type: "button", onclick: () => showRules(game), ...named("Rules") },
        "Rules",
      ),
      game.printable && [
        " · ",
        h(
          "button.link",
          { type: "button", onclick: () => showPrinting(game), ...named("Print") },
          "Print",
        ),
      ],
    ),
    h(
      "div.choices",
      {},
      !game.by_hand &&
        h(
          "button.primary",
          { type: "button", onclick: play, ...named("Play against bots") },
          "Play against bots",
        ),
      h(
        "a.button",
        { href: `/new/${encodeURIComponent(name)}`, ...named("Set up a table") },
        "Set up a table",
      ),
    ),
  );
}

/** @param {MyTable} table */
const isOver = ({ status }) => status === "finished" || status === "halted";

/**
 * Remove a table from my tables. Give the seat up first, so that nobody is left waiting for it.
 * @param {MyTable} table
 * @param {boolean} byHand whether a person is its game master, so that no bot can play
 */
async function forgetTable(table, byHand) {
  const { id, status, held } = table;
  const [path, { token }] = [`/client/tables/${id}`, held];
  const cost =
    status === "waiting"
      ? "free your seat"
      : byHand
        ? "lose your seat"
        : "leave your seat to a bot";
  const question = table.invited?.includes(held.seat)
    ? "Turn down this rematch?"
    : `This game is not over. Forget it, and ${cost}?`;
  if (!isOver(table) && !confirm(question)) return;
  try {
    if (status === "waiting") await request("DELETE", `${path}/seats/${held.seat}`, { token });
    if (status === "playing" && !byHand) await request("PUT", `${path}/stand-in`, { token });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "wrong-token")) throw error;
  }
  await forgetSeat(held);
}

/**
 * @param {MyTable} table
 * @param {Game[]} games
 */
function drawMyTable(table, games) {
  const { id, title, names, held, waitsFor, winners } = table;
  const others = names.flatMap((name, seat) => (name && seat !== held.seat ? name : []));
  const away = table.status === "playing" && table.away?.includes(held.seat);
  const absence = table.deserted ? "Paused until you return" : "A bot is playing for you";
  const state = {
    waiting: "Waiting for players",
    playing: away ? absence : "Their move",
    finished: winners?.includes(held.seat) ? "You won" : "Finished",
    halted: "Stopped",
  }[table.status];
  const onclick = async () => {
    await attempt(() => forgetTable(table, Boolean(gameNamed(games, table.game).by_hand)));
    refreshMyTables();
  };
  const ago = duration(Math.max(Date.now() / 1000 - table.active_at, 60));
  const shared = myTables.filter((other) => other.id === id).length > 1;
  return h(
    "li",
    { key: `${id} ${held.seat}` },
    h(
      "a",
      { href: `/t/${id}${shared ? `?as=${held.seat}` : ""}` },
      h("b", {}, title),
      " ",
      h("span.faint", {}, `${ago} ago`, others.length > 0 && ` · with ${listed(others)}`),
      " ",
      h("span.state", { class: { due: waitsFor, away: away && !waitsFor } }, waitsFor || state),
    ),
    iconButton("close", `Forget this table of ${title}`, { onclick }),
  );
}
