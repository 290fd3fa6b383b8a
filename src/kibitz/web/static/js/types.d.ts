// What the server sends. `views.py`, `scenes.py` and `games.py` write these.

type Setting = string | number | boolean;
/** One item, or several for a set of cards. A cell's name is followed by its board's number, if not 0. */
type Value = (string | number | boolean)[];

interface GameOption {
  name: string;
  about: string;
  default: Setting;
  between?: [number, number];
  choices?: string[];
}

interface Face {
  rank?: number;
  suit?: "clubs" | "diamonds" | "hearts" | "spades"; // only in the standard deck
  traits?: string[];
  text?: string;
  group?: string; // cards of one group share a colour
  colour?: string;
}

interface Verb {
  name: string;
  step: string; // empty, unless a move is made of several clauses
  about: string;
  built_in?: boolean; // It answers a choice or passes, and is not one of the game's own moves.
  parts: {
    name: string;
    kind: "card" | "cards" | "seat" | "cell" | "number" | "choice" | "option";
    separator?: string;
  }[];
}

interface Game {
  name: string;
  title: string;
  summary: string;
  goal?: string;
  how_to_play?: string[];
  players: number[];
  typical: number;
  options: GameOption[];
  cards: Record<string, Face>;
  verbs: Verb[];
  pictures?: Record<string, Picture>; // those that can be shown, by name
  roles: string[]; // its own names for the seats
  table?: string; // set if this is the game as one table plays it
  printable?: boolean; // the server can make its printable files
  by_hand?: boolean; // a person is its game master
}

interface Move {
  text: string;
  verb: number;
  values: Value[];
  note?: string; // left out if it is the same as its verb's `about`
  warning?: string;
  /** For each part that is a card in play: the number of its row, and its index there. */
  spots?: ([number, number] | null)[];
  /** For each part that is not a cell but is picked on one, as a piece is: that cell. */
  cells?: (Value | null)[];
  /** For each part that is a cell of one seat's own board: that seat. */
  on?: (number | null)[];
  or?: string[]; // other cells for its last part, each of which makes a move that is otherwise alike
  marks?: Record<string, string>;
  pool?: boolean; // The client makes these. Its last value has every card that a big move could add.
  title?: string; // The client gives this to a hint whose parts it does not know.
}

/** How far a move that is too big to list has got, and how it can go on. */
interface Steps {
  verb: number;
  values: Value[]; // the parts that are settled
  stem: string; // the text that comes before the next part
  picked: string[]; // the cards so far, if the next part is a set
  cards: string[]; // those that can be added to them
  settling: Move[]; // each way to settle the next part, which ends in " ..." unless it is the last
}

interface Row {
  kind: "row";
  label: string;
  cards: (string | null)[];
  note: string;
  verb: string; // several are separated by commas
  badges?: string[][]; // for each card, unless none has any
  main?: boolean;
  by_position?: boolean;
}
interface Stack {
  kind: "stack";
  label: string;
  count: number;
  top: string | null;
  verb: string;
  cards?: string[]; // if it may be looked through
  group?: string;
}
interface Chart {
  kind: "chart";
  label: string;
  entries: [string, string][];
}
interface Counter {
  kind: "counter";
  label: string;
  value: string | number;
}
interface Chips {
  kind: "chips";
  label: string;
  count: number;
}
interface Dice {
  kind: "dice";
  label: string;
  faces: (number | string)[];
  sides: number;
  verb: string;
}
interface Track {
  kind: "track";
  label: string;
  value: number;
  limit: number;
  danger: boolean;
}
interface Paper {
  kind: "paper";
  label: string;
  lines: string[];
}
interface Arrow {
  source: number;
  target: number;
  label: string;
  tone: string;
}
interface World {
  kind: "world";
  arrows: Arrow[];
  captions: string[];
}
interface Ring {
  kind: "ring";
  spaces: Space[];
}
interface Panel {
  kind: "panel";
  seat: number;
  parts: Part[];
  status: string;
  team: string;
}
interface BoardView {
  kind: "boardview";
  label: string;
  board: Board;
  tokens: Record<string, Token[]>; // by the name of a cell or a link, from the bottom up
  terrain: Record<string, string>;
  last: string[];
  seat: number | null;
  samples?: Token[]; // one of each sort of piece that may ever lie on it
}
type Part =
  Row | Stack | Counter | Chart | Chips | Dice | Track | Paper | World | Ring | BoardView | Panel;

interface Board {
  number: number; // Views of one board have the same number.
  shape: "square" | "hex" | "route" | "map";
  cells: string[];
  positions: [number, number][];
  links: [number, number][]; // only for a route or a map
  colours: Record<string, string>;
  grows: boolean;
  picture: string; // the name of one of the game's pictures, or empty
  attributes?: Record<string, Record<string, string>>; // by the name of a cell or a link
}

interface Picture {
  url: string;
  width: number;
  height: number;
}

interface Token {
  owner?: number;
  kind?: string;
  count?: number;
  card?: string;
  face_down?: boolean;
  note?: string;
  mark?: boolean;
}

interface Space {
  name: string;
  card: string | null;
  colour: string;
  group: string;
  owner: number | null;
  chips: number;
  value: string;
  links: number[];
  note: string;
  barred: string; // why it can't be chosen just now
  die: number | null;
  pawns: number[];
}

interface Sitter {
  name: string;
  bot: string | null;
  away: boolean;
  invited: boolean;
  online: boolean;
  since: number; // earlier remarks from this seat were someone else's
}

interface Hint {
  move: string;
  measure: string; // what the outlooks are
  rated: { move: string; outlook: string }[]; // best first, or empty if moves were not compared
  note: string;
  decision: number;
}

interface Remark {
  seat: number | null;
  name: string;
  text: string;
  to: number | null;
}
interface Reveal {
  scene: Part[];
  told: number;
  seconds: number;
}
interface Result {
  scores: number[];
  winners: number[];
  reason: string;
}
type Status = "waiting" | "playing" | "finished" | "halted";

interface View {
  id: string;
  game: string;
  players: number;
  options: Record<string, Setting>;
  clock: number | null;
  hints: boolean;
  pace: number;
  status: Status;
  trouble: string | null;
  seat: number | null;
  host: number | null;
  master: number | null;
  seats: (Sitter | null)[];
  learning: number[]; // the seats whose bots are still learning the game
  spectators: number;
  decision: number;
  to_act: number[];
  window: {
    kind: "reaction" | "choice";
    seats: number[]; // those who may be able to answer, as far as everyone knows
    waiting: number[]; // those who are openly waited for
    seconds: number;
    closes: number | null;
  } | null;
  deadline: number | null;
  clock_stopped: boolean;
  deserted: boolean; // every person is away
  draft: string; // the steps of my move that I have chosen
  prompt: string;
  in_secret: boolean;
  steps: Steps[] | null;
  moves: Move[];
  writing: "" | "orders" | "close" | "next";
  sealed_move: string | null;
  can_undo: boolean;
  scene: Part[] | null;
  asking: string | null; // the card whose effect is waiting for a choice
  log_from: number;
  log: string[];
  talk_from: number;
  talk: Remark[];
  result: Result | null;
  winning_team: string;
  rematch: string | null;
  rating: { stars: number; comment: string } | null;
}

interface LiveView extends View {
  reveals: Reveal[];
  now: number;
}

interface Summary {
  id: string;
  game: string;
  title: string;
  status: Status;
  active_at: number;
  names: (string | null)[];
  to_act: number[];
  away?: number[];
  deserted?: boolean;
  winners: number[] | null;
}

interface Frame {
  steps: number;
  scene: Part[];
  to_act: number[];
  log: { text: string; to: number | null }[];
  winning_team: string;
}

type Prose = string | { tag: string; href?: string; children: Prose[] };

// The client's own.

/** Who is playing what, and who is looking: enough to put anything into words. */
interface Viewpoint {
  game: Game;
  seats: (Sitter | null)[];
  seat: number | null;
}

interface Tag {
  name: string;
  props: Record<string, any>;
  children: (Tag | string)[];
}
type Content = Tag | string | number | null | undefined | boolean | Content[];
