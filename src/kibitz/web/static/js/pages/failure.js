// The error page, for when the page that was asked for can't be shown.

import { byId, h, render } from "../dom.js";
import { drawBar } from "../shell/bar.js";

/** @param {string} message */
export function showFailure(message) {
  drawBar({});
  const home = h("a.button.primary", { href: "/" }, "See the games");
  render(
    byId("page"),
    h("div.page.narrow", {}, h("div.sheet.stacked", {}, h("h1", {}, message), home)),
  );
}
