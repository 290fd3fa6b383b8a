// Talking to the server: requests, and the socket on which a table is pushed.

import { addPictures } from "./pieces/card-pictures.js";

const PHONE = 600; // A screen whose shorter side has fewer pixels gets a reduced copy of a map.
const SILENCE_MS = 45_000; // Two heartbeats have been missed by then.
const TIMEOUT_MS = 60_000; // A first hint has to wait for the game to compile.
const NO_SEAT = "That seat is not yours any more, or its link is incomplete.";

export class ApiError extends Error {
  /** @param {{code: string, detail: string}} body */
  constructor({ code, detail }) {
    // The server's own words for this error are for programmers.
    super(code === "wrong-token" ? NO_SEAT : detail);
    this.code = code;
  }

  /** Whether the same request may well succeed later. */
  get isTemporary() {
    return this.code === "unavailable";
  }
}

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {string} method
 * @param {string} path
 * @param {{token?: string | null, body?: unknown}} [more]
 * @returns {Promise<any>}
 */
export async function request(method, path, { token, body } = {}) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = await response.json();
  } catch {
    throw new ApiError({ code: "unavailable", detail: "The server can't be reached just now." });
  }
  if (!response.ok) throw new ApiError(answer);
  return answer;
}

/**
 * Send a move, and again if the answer is lost. Its id keeps it from being played twice.
 * @param {string} table
 * @param {string | null} token
 * @param {string} move
 * @param {number} decision
 */
export async function sendMove(table, token, move, decision) {
  const request_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { move, request_id, decision };
  return withRetries(() => request("POST", `/api/tables/${table}/moves`, { token, body }));
}

/**
 * Make a request that is safe to repeat, and again for a while if the server can't be reached.
 * @template T
 * @param {() => Promise<T>} send
 */
export async function withRetries(send) {
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof ApiError && error.isTemporary) || tries === 6) throw error;
      await sleep(500 * tries);
    }
  }
}

/**
 * Receive a table's views, reconnecting for as long as it takes. Returns a function that stops.
 * @param {string} table
 * @param {string | null} token
 * @param {{view: (view: LiveView) => void, lost: () => void, refused: (why: ApiError) => void}} on
 */
export function watchTable(table, token, on) {
  const url = `${location.origin.replace("http", "ws")}/api/tables/${table}/live`;
  /** @type {WebSocket} */
  let socket;
  let [timer, failures] = [0, 0];
  /** @type {number | undefined} It is sent on reconnecting, so that a missed reveal is shown. */
  let decision;

  const after = (/** @type {number} */ ms, /** @type {() => void} */ then) => {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  };
  const disconnect = () => {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  };
  const retry = () => {
    disconnect();
    on.lost();
    // The delay is random, so that everyone does not reconnect to a restarted server at once.
    after(Math.min(300 * 2 ** failures++, 5000) * (0.5 + Math.random()), connect);
  };
  const connect = () => {
    socket = new WebSocket(url);
    after(SILENCE_MS / 4, retry);
    socket.onopen = () => socket.send(JSON.stringify({ token, decision }));
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      after(SILENCE_MS, retry);
      if (message.id) {
        [failures, decision] = [0, message.decision];
        on.view(message);
      } else if (message.error && !new ApiError(message.error).isTemporary) {
        stop();
        on.refused(new ApiError(message.error));
      }
    };
  };
  // A phone that slept may hold a socket that is dead and does not know it yet.
  const refresh = () => {
    if (document.hidden) return;
    disconnect();
    connect();
  };
  const stop = () => {
    disconnect();
    removeEventListener("online", refresh);
    removeEventListener("visibilitychange", refresh);
  };
  addEventListener("online", refresh);
  addEventListener("visibilitychange", refresh);
  connect();
  return stop;
}

/** @returns {Promise<Game[]>} */
export async function fetchGames(table = "") {
  /** @type {Game[]} */
  const games = await request("GET", `/client/games?table=${table}`);
  for (const { pictures = {}, picture_batches = [] } of games) {
    if (Math.min(screen.width, screen.height) < PHONE)
      for (const picture of Object.values(pictures)) picture.url += "?reduced=true";
    loadCardPictures(picture_batches);
  }
  return games;
}

/**
 * The table is drawn meanwhile, and is played without any that can't be had.
 * @param {string[]} batches
 */
async function loadCardPictures(batches) {
  for (const url of batches)
    addPictures(await withRetries(() => request("GET", url)).catch(() => ({})));
}

/**
 * Find a game. If the server does not have it, return a placeholder that has only its name.
 * @param {Game[]} games
 * @param {string} name
 * @returns {Game}
 */
export function gameNamed(games, name) {
  const placeholder = {
    summary: "",
    players: [],
    typical: 0,
    options: [],
    cards: {},
    roles: [],
    verbs: [],
  };
  return games.find((game) => game.name === name) ?? { name, title: name, ...placeholder };
}
