// /t/ID: a table, from its lobby to its last move.

import { byId, h, render } from "../dom.js";
import { seatAt } from "../storage.js";
import { icon } from "../pieces/icons.js";
import { sceneContext } from "../scene/context.js";
import { fitScene } from "../scene/fit.js";
import { withMotion } from "../scene/motion.js";
import { drawScene } from "../scene/scene.js";
import { fetchGames, request } from "../api.js";
import { drawBar } from "../shell/bar.js";
import { claimSeats, keepSeat } from "../shell/held-seats.js";
import { keepingFocus } from "../shell/keyboard.js";
import { announce, attempt, showInTab } from "../shell/notices.js";
import { rulesButton, showRules } from "../shell/rules.js";
import { guardClicks } from "../shell/click-guard.js";
import { sharedLink } from "../shell/sharing.js";
import { drawActionBar } from "../table/action-bar.js";
import { reserveHeight } from "../table/bar-height.js";
import { allowEnlarging } from "../table/enlarging.js";
import { headline } from "../table/headline.js";
import { drawLobby } from "../table/lobby.js";
import { tableMenu } from "../table/menu.js";
import { drawTray } from "../table/preview.js";
import { drawStory, drawTalk } from "../table/sidebar.js";
import { TableClient } from "../table/client.js";
import { undoNotice } from "../table/undo.js";
import { scrollToUnread, unreadRemarks } from "../table/unread.js";
import { seatsNamedIn } from "../words.js";
import { showFailure } from "./failure.js";

/** Where the keyboard's focus goes, in this order, when a redraw has removed what had it. */
const NEXT_TO_PRESS = [
  ".typing input",
  ".space.playable[tabindex='0']",
  ".offering .cell[tabindex='0']",
  ".slot.playable, .pick-seat, .nation.playable",
  ".controls :is(input, textarea)",
  ".controls :is(.playable, .primary)",
  "#prompt",
];
const WARNING = 10; // A screen reader is told when so many seconds are left.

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
    if (drawing || failed) return; // Removing what has the focus fires handlers that redraw.
    drawing = true;
    const draw = () => {
      const parts = client.reveal?.scene ?? client.view.scene ?? [];
      const context = sceneContext(client.viewpoint, client.builder, parts);
      render(page, drawPage(client, context, invitation));
      reserveHeight(page, client, context);
      fitScene(page, context);
    };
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
  allowEnlarging(client.game);
  client.connect();

  setInterval(() => {
    const { status, deadline } = client.view;
    if (status !== "playing" || !client.heardAt) return;
    if (client.due && !client.isHurried && deadline && Math.ceil(deadline - client.now) === WARNING)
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
 * @param {import("../scene/context.js").SceneContext} context
 * @param {Content} invitation
 */
function drawPage(client, context, invitation) {
  const { view, viewpoint, game, reveal } = client;
  const offline = h(
    "p.offline-banner",
    { role: "status" },
    !client.connected && "Connection lost. Trying again…",
  );
  if (view.status === "waiting") return [offline, drawLobby(client, invitation)];
  const [toAct, winners] = reveal ? [[], []] : [view.to_act, view.result?.winners ?? []];
  const { state, detail } = headline(client);
  const named = winners.length ? winners : seatsNamedIn(viewpoint, `${state} ${detail}`);
  const standing = { toAct, winners, named, live: Boolean(reveal) || !view.result };
  const goal =
    !game.by_hand &&
    h(
      "button.goal",
      { type: "button", title: "How to play", onclick: () => showRules(game, view.options) },
      game.goal ? [h("b", {}, "Goal: "), game.goal] : game.summary || "How to play",
    );
  const playArea = [
    view.scene ? drawScene(context, standing, goal) : h("div.scene"),
    drawTray(context),
    drawActionBar(client, context),
  ];
  return [
    offline,
    undoNotice(client),
    h(
      "div.table",
      {},
      h("div.play-area", {}, playArea),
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
