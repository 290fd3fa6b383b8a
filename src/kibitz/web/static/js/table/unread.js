// Which remarks of the table talk this player has yet to read. It is remembered between visits.

import { storedReadMark, storeReadMark } from "../storage.js";

/** @typedef {import("./client.js").TableClient} TableClient */

/** @type {IntersectionObserver | undefined} */
let observer;

/**
 * The indexes in `client.talk` of other people's remarks that have never been on the screen.
 * @param {TableClient} client
 */
export function unreadRemarks({ talk, view, held }) {
  if (!held) return [];
  // On a new device, whatever came before the player's own last remark counts as read.
  const { from, except } = storedReadMark(held) ?? {
    from: talk.findLastIndex(({ seat }) => seat === view.seat) + 1,
    except: [],
  };
  const later = [...talk.keys()].slice(from);
  return [...except, ...later].filter(
    (at) => talk[at] && ![null, view.seat].includes(talk[at].seat),
  );
}

/**
 * After the next redraw, mark each `data-unread` element's remark as read once it is in view.
 * Browsers run neither of these callbacks in a hidden tab.
 * @param {TableClient} client
 */
export function markReadWhenSeen(client) {
  observer ??= new IntersectionObserver((entries) => {
    const visible = entries.filter((entry) => entry.isIntersecting);
    const seen = visible.map(({ target }) => Number(target.getAttribute("data-unread")));
    if (!seen.length || !client.held) return;
    const except = unreadRemarks(client).filter((at) => !seen.includes(at));
    storeReadMark(client.held, { from: client.talk.length, except });
    client.redraw();
  });
  requestAnimationFrame(() => {
    observer?.disconnect();
    for (const marker of document.querySelectorAll("[data-unread]")) observer?.observe(marker);
  });
}

/** Scroll to the table talk, and within it to the first unread remark. */
export function scrollToUnread() {
  document.querySelector(".talk")?.scrollIntoView();
  document.querySelector("[data-unread]")?.parentElement?.scrollIntoView({ block: "nearest" });
}
