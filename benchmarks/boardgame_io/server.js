// examples/pig.py and examples/hearts.py as boardgame.io games. Usage: node server.js PORT [FOLDER]
// Undo is off, as it is between people in Kibitz. With it on, each state would carry its history.
// node-persist is held at 3.1.0, since 3.1.3 makes each write wait up to a second in a queue.

const { Server, FlatFile } = require("boardgame.io/server");
const { INVALID_MOVE } = require("boardgame.io/core");

const pig = {
  name: "pig",
  disableUndo: true,
  setup: () => ({ banked: [0, 0], atStake: 0 }),
  moves: {
    roll({ G, playerID, random, events }) {
      if (G.banked[playerID] + G.atStake >= 100) return INVALID_MOVE;
      const die = random.D6();
      G.atStake = die === 1 ? 0 : G.atStake + die;
      if (die === 1) events.endTurn();
    },
    stop({ G, playerID, events }) {
      G.banked[playerID] += G.atStake;
      G.atStake = 0;
      if (G.banked[playerID] >= 100) events.endGame({ winner: playerID });
      else events.endTurn();
    },
  },
};

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const DECK = [..."CDHS"].flatMap((suit) => RANKS.map((rank) => rank + suit));
const suit = (card) => card.at(-1);
const penalty = (card) => (card === "QS" ? 13 : Number(suit(card) === "H"));

function legal(G, seat) {
  let cards = G.hands[seat];
  const prefer = (test) => (cards = cards.some(test) ? cards.filter(test) : cards);
  prefer((card) => card === "2C");
  if (G.trick.length) prefer((card) => suit(card) === suit(G.trick[0]));
  if (G.hands[seat].length === 13) prefer((card) => !penalty(card));
  if (!G.trick.length && !G.broken) prefer((card) => suit(card) !== "H");
  return cards;
}

const hearts = {
  name: "hearts",
  disableUndo: true,
  setup({ random }) {
    const deck = random.Shuffle(DECK);
    const hands = [0, 1, 2, 3].map((seat) => deck.slice(13 * seat, 13 * seat + 13));
    return { hands, trick: [], taken: [[], [], [], []], broken: false };
  },
  turn: {
    order: {
      first: ({ G }) => G.hands.findIndex((hand) => hand.includes("2C")),
      next: ({ ctx }) => (ctx.playOrderPos + 1) % 4,
    },
  },
  playerView: ({ G, playerID }) => ({
    ...G,
    hands: G.hands.map((hand, seat) => (`${seat}` === playerID ? hand : hand.map(() => null))),
    legal: playerID === null ? [] : legal(G, playerID),
  }),
  moves: {
    play({ G, playerID, events }, card) {
      if (!legal(G, playerID).includes(card)) return INVALID_MOVE;
      G.hands[playerID].splice(G.hands[playerID].indexOf(card), 1);
      G.trick.push(card);
      G.broken ||= penalty(card) > 0;
      if (G.trick.length < 4) return void events.endTurn();
      const strengths = G.trick.map((one) => (suit(one) === suit(G.trick[0]) ? DECK.indexOf(one) : -1));
      const winner = (Number(playerID) + 1 + strengths.indexOf(Math.max(...strengths))) % 4;
      G.taken[winner].push(...G.trick.splice(0));
      if (G.hands[winner].length) events.endTurn({ next: `${winner}` });
      else events.endGame(G.taken.map((cards) => cards.reduce((sum, one) => sum + penalty(one), 0)));
    },
  },
};

const [port, dir] = process.argv.slice(2);
const server = Server({ games: [pig, hearts], db: dir && new FlatFile({ dir }), origins: [] });
// Given only a number, it would listen on every address.
server.run({ port: { host: "127.0.0.1", port: Number(port) } });
