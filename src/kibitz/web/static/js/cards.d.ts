// Cards, as `web/card_designs.py` sends them. Whatever is empty, false or zero is left out.

interface Game {
  designs?: Record<string, Design>; // by each card's name
  back?: Design; // of a face-down card, unless its pile has a back of its own
  pile_backs?: Record<string, Design>; // by the pile's label, in lower case
  picture_batches?: string[]; // the addresses from which a table loads the cards' pictures
  card_pictures?: Record<string, string>; // those that a report holds
}

interface Face {
  paint?: string; // the colour of its design
  art?: string;
  cost?: { trait: string; runs: Run[] }; // `trait` is the same in words, as it is in `traits`
  runs?: Run[]; // its text, if that has any markup
}

interface Design {
  size: [number, number]; // in millimetres
  background: string;
  elements?: DesignElement[];
}

interface Placed {
  box: [number, number, number, number];
  rotation?: number;
}

interface Painted extends Placed {
  fill?: string;
  stroke?: string;
  stroke_width?: number;
}

interface TextElement extends Placed {
  kind: "text";
  runs?: Run[];
  size: number;
  min_size: number;
  align: "left" | "center" | "right";
  valign: "top" | "middle" | "bottom";
  colour: string;
  font: "sans" | "serif";
}

type DesignElement =
  | TextElement
  | (Placed & { kind: "image"; picture: string; fit: "cover" | "contain" })
  | (Painted & { kind: "rectangle"; radius?: number })
  | (Painted & { kind: "shape"; path: string; view: [number, number] });

interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  icon?: CardIcon;
}

interface CardIcon {
  picture?: string;
  path?: string;
  view: [number, number];
  stroke_width?: number;
}
