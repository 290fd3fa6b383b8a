// Sharing a link, as text that can be copied and as a QR code.

import { h } from "../dom.js";
import { request } from "../api.js";
import { toast } from "./notices.js";

const MARGIN = 4; // A QR reader needs a white border of this many squares.

/**
 * @param {string} path
 * @param {string} label
 */
export async function sharedLink(path, label) {
  const onThisMachine = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
  const origin = onThisMachine ? (await request("GET", "/client/site")).shared : location.origin;
  const link = (origin ?? location.origin) + path;
  const input = h("input", {
    readonly: true,
    value: link,
    "aria-label": label,
    onfocus: selectAll,
  });
  const advice = h(
    "p.faint",
    {},
    "This link works only on this computer. For other devices on your network, start Kibitz with ",
    h("code", {}, "serve --host 0.0.0.0"),
    ".",
  );
  return h(
    "div.sharing",
    {},
    h("div.joined", {}, input, h("button", { type: "button", onclick: copy }, "Copy")),
    qrCode(await request("POST", "/client/qr", { body: { link } }), label),
    !origin && advice,
  );
}

/** @param {Event} event */
const selectAll = (event) => /** @type {HTMLInputElement} */ (event.target).select();

/** @param {Event} event */
function copy(event) {
  const button = /** @type {HTMLElement} */ (event.currentTarget);
  button.parentElement?.querySelector("input")?.select();
  // The newer clipboard API needs HTTPS, which a home network does not have.
  toast(document.execCommand("copy") ? "Link copied." : "The link is selected, ready to copy.");
  button.focus();
}

/**
 * @param {string[]} rows
 * @param {string} label
 */
function qrCode(rows, label) {
  const size = rows.length + 2 * MARGIN;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x + MARGIN} ${y + MARGIN}h1v1h-1z` : "")),
  );
  return h(
    "svg.qr",
    { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": `${label}, as a QR code` },
    h("path", { d: squares.join("") }),
  );
}
