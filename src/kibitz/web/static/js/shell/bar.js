// The bar at the top of every page.

import { byId, h, render } from "../dom.js";
import { iconButton } from "../pieces/icons.js";
import { showDialog } from "./dialog.js";
import { onMyTables, waitingElsewhere } from "./my-tables.js";
import { preferencesForm } from "./preferences.js";

/** @typedef {{title?: string, buttons?: Content, menu?: () => Content, redraw?: () => void}} Bar */

/** @type {Bar} */
let current = {};
onMyTables(() => drawBar(current));

/** @param {Bar} bar */
export function drawBar(bar) {
  const { title, buttons, menu, redraw = () => {} } = (current = bar);
  const waiting = location.pathname === "/" ? 0 : waitingElsewhere().length;
  const elsewhere = `${waiting} other ${waiting === 1 ? "table is" : "tables are"} waiting for you`;
  const openMenu = () =>
    showDialog("Menu", menu?.(), h("h3", {}, "Preferences"), preferencesForm(redraw));
  render(
    byId("bar"),
    h(
      "a.brand",
      {
        href: "/",
        "aria-label": waiting ? `Kibitz: ${elsewhere}` : "Kibitz",
        class: { brief: title },
      },
      h("img", { src: "/static/icon.svg", alt: "" }),
      h("span.word", {}, "Kibitz"),
      waiting > 0 && h("span.count", { title: elsewhere }, waiting),
    ),
    title && h("h1", {}, title),
    h("div.bar-buttons", {}, buttons, iconButton("menu", "Menu", { onclick: openMenu })),
  );
}
