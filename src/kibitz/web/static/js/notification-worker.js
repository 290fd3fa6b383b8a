// The service worker that notifications come from, since Chrome on Android shows no others.
// It caches nothing and handles no requests. It only opens the table when one is tapped.

addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.data));
});

/** @param {string} path */
async function openTable(path) {
  const clients = Reflect.get(self, "clients");
  /** @type {{url: string, focus: () => Promise<unknown>}[]} */
  const tabs = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => new URL(url).pathname === path);
  await (tab ? tab.focus() : clients.openWindow(path));
}
