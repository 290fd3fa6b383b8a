// Shows the page that the address names.

import { showFailure } from "./pages/failure.js";
import { showHome } from "./pages/home.js";
import { showReplay } from "./pages/replay.js";
import { showSetup } from "./pages/setup.js";
import { showTable } from "./pages/table.js";
import { ApiError } from "./api.js";
import { syncSeats } from "./shell/held-seats.js";
import { watchMyTables } from "./shell/my-tables.js";
import { applyTheme } from "./shell/preferences.js";

const [, section, name, replay] = location.pathname.split("/");
applyTheme();
await syncSeats();
watchMyTables();
try {
  if (section === "new") await showSetup(decodeURIComponent(name));
  else if (section === "t") await (replay ? showReplay(name) : showTable(name));
  else await showHome();
} catch (error) {
  if (!(error instanceof ApiError)) throw error;
  showFailure(error.message);
}
