// /t/ID: a table, from its lobby to its last move.

import { byId, h, render } from "../dom.js";
import { seatAt } from "../storage.js";
import { icon } from "../pieces/icons.js";
import { withMotion } from "../scene/motion.js";
import { drawScene } from "../scene/scene.js";
import { fetchGames, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { claimSeats, keepSeat } from "../shell/held-seats.js";
import { keepingFocus } from "../shell/keyboard.js";
import { announce, attempt, showInTab } from "../shell/notices.js";
import { rulesButton } from "../shell/rules.js";
import { guardClicks } from "../shell/click-guard.js";
import { sharedLink } from "../shell/sharing.js";
import { drawActionBar } from "../table/action-bar.js";
import { drawLobby } from "../table/lobby.js";
import { tableMenu } from "../table/menu.js";
import { drawStory, drawTalk } from "../table/sidebar.js";
import { TableClient } from "../table/client.js";
import { scrollToUnread, unreadRemarks } from "../table/unread.js";
import { showFailure } from "./failure.js";

const NEXT_TO_PRESS = [
  ".typing input",
  ".space.playable[tabindex='0']",
  ".slot.playable",
  ".controls :is(input, textarea)",
  ".controls :is(.playable, .primary)",
  "#prompt",
];
const WARNING = 10; // seconds on the clock at which a screen reader is told

/** @param {string} id */
export async function showTable(id) {
  await takeSeatFromLink(id);
  addEventListener("hashchange", () => location.reload());
  /** @type {[Game[], View]} */
  const [games, view] = await Promise.all([fetchGames(id), request("GET", `/api/tables/${id}`)]);
  if (!seatAt(id)) await claimSeats(id);
  const page = byId("page");
  const invitation = view.status === "waiting" && (await sharedLink(`/t/${id}`, "Invitation link"));
  let [drawing, failed] = [false, false];

  const redraw = (moved = false) => {
    if (drawing || failed) return; // removing what has the focus fires handlers that redraw
    drawing = true;
    const draw = () => render(page, drawPage(client, invitation));
    keepingFocus(() => {
      try {
        if (moved) withMotion(page, draw);
        else draw();
      } finally {
        drawing = false;
      }
    }, NEXT_TO_PRESS);
    drawBar({
      title: client.game.title,
      buttons: barButtons(client),
      menu: () => tableMenu(client),
      redraw,
    });
    showInTab(`${client.game.title} · Kibitz`, client.due);
    const { view, builder, myMove, reveal } = client;
    const seated = view.status === "waiting" && view.seats.map(Boolean);
    if (client.heardAt)
      guardClicks(
        JSON.stringify([
          view.decision,
          view.sealed_move,
          seated,
          myMove,
          reveal?.told,
          builder.given,
          builder.verb,
          builder.values,
        ]),
      );
  };
  const client = new TableClient(games, view, redraw, (message) => {
    failed = true;
    showFailure(message);
  });
  client.connect();

  setInterval(() => {
    const { status, deadline } = client.view;
    if (status !== "playing" || !client.heardAt) return;
    if (client.due && deadline && Math.ceil(deadline - client.now) === WARNING)
      announce(`${WARNING} seconds left.`);
    redraw();
  }, 1000);
  addEventListener("resize", () => redraw());
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) client.builder.startAgain();
  });
}

/**
 * A link for a second device. It leaves the address bar at once, so that it is not passed on.
 * @param {string} id
 */
async function takeSeatFromLink(id) {
  const token = /^#seat=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  await attempt(async () => {
    const { seat } = await request("GET", `/api/tables/${id}`, { token });
    await keepSeat({ id, seat, token });
  });
}

/**
 * @param {TableClient} client
 * @param {Content} invitation
 */
function drawPage(client, invitation) {
  const { view, viewpoint, builder, reveal } = client;
  const lost = h(
    "p.offline-banner",
    { role: "status" },
    !client.connected && "Connection lost. Trying again…",
  );
  if (view.status === "waiting") return [lost, drawLobby(client, invitation)];
  const scene = reveal?.scene ?? view.scene;
  const standing = reveal
    ? { toAct: [], live: true }
    : { toAct: view.to_act, winners: view.result?.winners, live: !view.result };
  return [
    lost,
    h(
      "div.table",
      {},
      h(
        "div.play-area",
        {},
        scene ? drawScene({ viewpoint, builder }, scene, standing) : h("div.scene"),
        drawActionBar(client),
      ),
      h("div.sidebar", {}, drawStory(client), drawTalk(client)),
    ),
  ];
}

/** @param {TableClient} client */
function barButtons(client) {
  const { game, view } = client;
  const unread = unreadRemarks(client).length;
  return [
    h(
      "button.round.to-talk",
      { type: "button", onclick: scrollToUnread, "aria-label": `Table talk, ${unread} new` },
      icon("talk"),
      unread > 0 && h("span.count", {}, unread),
    ),
    rulesButton(game, view.options),
  ];
}
