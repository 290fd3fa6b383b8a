// The front page: my tables, and the games.

import { byId, h, render } from "../dom.js";
import { preferences } from "../storage.js";
import { drawCard, hueOf } from "../pieces/cards.js";
import { icon, iconButton } from "../pieces/icons.js";
import { fetchGames, gameNamed, ApiError, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { forgetSeat } from "../shell/held-seats.js";
import { myTables, onMyTables, refreshMyTables } from "../shell/my-tables.js";
import { attempt, showInTab } from "../shell/notices.js";
import { showRules } from "../shell/rules.js";
import { duration, listed } from "../words.js";
import { openTable } from "./setup.js";

/** @typedef {import("../shell/my-tables.js").MyTable} MyTable */

const FEW = 4; // tables shown above the games

export async function showHome() {
  const [games] = await Promise.all([fetchGames(), refreshMyTables()]);
  const draw = () => {
    const rank = (/** @type {MyTable} */ table) => (table.myMove ? 0 : isOver(table) ? 2 : 1);
    const rows = myTables
      .toSorted((a, b) => rank(a) - rank(b))
      .map((table) => drawMyTable(table, games));
    const more =
      rows.length > FEW &&
      h(
        "details",
        {},
        h("summary", {}, `${rows.length - FEW} more`),
        h("ul.my-tables", {}, rows.slice(FEW)),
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
          "Games by amateur designers. Play against bots, or send friends a link.  Nobody signs up.",
        ),
        rows.length > 0 &&
          h(
            "section",
            {},
            h("h2", {}, "My tables"),
            h("ul.my-tables", {}, rows.slice(0, FEW)),
            more,
          ),
        h("h2", { class: { unseen: !rows.length } }, "Games"),
        h("ul.games", {}, games.map(drawGame)),
      ),
    );
    showInTab(
      "Kibitz",
      myTables.some((table) => table.myMove),
    );
  };
  onMyTables(draw);
  drawBar({});
  draw();
}

/** @param {Game} game */
function drawGame(game) {
  const { name, title, players, typical } = game;
  const bots = Array.from({ length: typical }, (_, seat) => (seat ? "medium" : null));
  const play = () => openTable({ game: name, bots }, preferences().name || "Guest");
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
 * Give the seat up first, so that nobody is left waiting for it.
 * @param {MyTable} table
 * @param {boolean} byHand no bot can play there
 */
async function forget(table, byHand) {
  const { id, status, held } = table;
  const [path, { token }] = [`/client/tables/${id}`, held];
  const cost =
    status === "waiting"
      ? "free your seat"
      : byHand
        ? "lose your seat"
        : "leave your seat to a bot";
  if (!isOver(table) && !confirm(`This game is not over. Forget it, and ${cost}?`)) return;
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
  const { id, title, names, held, myMove, winners } = table;
  const others = names.flatMap((name, seat) => (name && seat !== held.seat ? name : []));
  const away = table.status === "playing" && table.away?.includes(held.seat);
  const absence = table.deserted ? "Paused until you return" : "A bot is playing for you";
  const state = {
    waiting: "Waiting for players",
    playing: away ? absence : myMove ? "Your move" : "Their move",
    finished: winners?.includes(held.seat) ? "You won" : "Finished",
    halted: "Stopped",
  }[table.status];
  const onclick = async () => {
    await attempt(() => forget(table, Boolean(gameNamed(games, table.game).by_hand)));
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
      h("span.state", { class: { due: myMove, away } }, state),
    ),
    iconButton("close", `Forget this table of ${title}`, { onclick }),
  );
}
