// What the server sends about undo and rematches. These add to the interfaces in types.d.ts.

/** The latest undo at a table, or the latest request for one. */
interface Undo {
  number: number; // counts the undos and requests at this table
  state: "asked" | "declined" | "lapsed" | "done";
  seat: number; // whose move it is about
  move: string | null; // only that seat is sent the move itself
  line: string; // what everyone was told about the move, if anything
  later: number; // how many moves were made after it
  waiting: number[]; // the people who have yet to agree
  declined_by: number | null;
}

interface View {
  undo: Undo | null;
}

interface Summary {
  rematch?: string | null;
  invited?: number[]; // the seats that have yet to accept this rematch
  undo_waiting?: number[]; // the seats that have yet to answer a request to undo
}
