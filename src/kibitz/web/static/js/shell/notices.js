// Getting a person's attention: errors, speech for screen readers, and "it is your move".

import { byId, render } from "../dom.js";
import { preferences } from "../storage.js";
import { ApiError } from "../api.js";
import { showNotification } from "./notifications.js";

const TOAST = byId("toast");
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  // An open dialog lies above everything else, and hides the rest from screen readers.
  (document.querySelector("#dialog[open]") ?? document.body).append(TOAST);
  render(TOAST, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => render(TOAST), 4000 + 50 * text.length);
}

/**
 * Run something that the server may refuse, and show why if it does.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
    return false;
  }
}

/**
 * Say something to a screen reader, after whatever it is saying now.
 * @param {string} text
 */
export function announce(text) {
  const [voice, line] = [byId("voice"), document.createElement("p")];
  line.textContent = text;
  voice.append(line);
  if (voice.childElementCount > 30) voice.firstElementChild?.remove();
}

/**
 * @param {string} title
 * @param {boolean} myMove
 */
export function showInTab(title, myMove) {
  document.title = `${myMove ? "Your move · " : ""}${title}`;
  const link = document.querySelector("link[rel=icon]");
  const icon = `/static/icon${myMove ? "-turn" : ""}.svg`;
  if (link?.getAttribute("href") !== icon) link?.setAttribute("href", icon);
}

/**
 * Tell the player that a table is waiting for them, in whichever ways they have chosen.
 * @param {string} table
 * @param {string} title the game's
 */
export function alertPlayer(table, title, reason = "Your move") {
  const { sound, notify } = preferences();
  const looking = location.pathname === `/t/${table}` && document.hasFocus() && !document.hidden;
  if (sound) chime();
  if (notify && !looking) showNotification(table, reason, title).catch(console.error);
}

/** @type {AudioContext | undefined} */
let audio;

export function chime() {
  audio ??= new AudioContext();
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(660, now);
  tone.frequency.setValueAtTime(880, now + 0.09);
  volume.gain.setValueAtTime(0.12, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.4);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.4);
  audio.resume();
}
