// The system's notifications. They need a service worker, and so HTTPS or this computer.

const WORKER = "/static/js/notification-worker.js";

export const canNotify = "serviceWorker" in navigator && "Notification" in window;

/** Ask for permission, and say whether notifications can then be shown. */
export async function enableNotifications() {
  if ((await Notification.requestPermission()) !== "granted") return false;
  return activeWorker().then(Boolean, () => false);
}

/**
 * It replaces any earlier notification about the same table.
 * @param {string} table
 * @param {string} title
 * @param {string} body
 */
export async function showNotification(table, title, body) {
  if (!canNotify || Notification.permission !== "granted") return;
  const options = { body, tag: table, renotify: true, data: `/t/${table}` };
  await (await activeWorker()).showNotification(title, options);
}

/** `navigator.serviceWorker.ready` would never resolve, since no page is in the worker's scope. */
async function activeWorker() {
  const registration = await navigator.serviceWorker.register(WORKER);
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Error("The service worker could not be installed.");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}
