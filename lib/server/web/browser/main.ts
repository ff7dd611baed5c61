// What the pages do in the browser. Without it, links and forms still work, and nothing refreshes.
import { startBoard } from "./board.ts";
import { startDialogs } from "./dialogs.ts";
import { startDrafts } from "./drafts.ts";
import { startFilters } from "./filters.ts";
import { startFinder } from "./finder.ts";
import { startForms } from "./forms.ts";
import { startFrame } from "./frame.ts";
import { startLines } from "./lines.ts";
import { startListboxes } from "./listbox.ts";
import { startNotices } from "./notice.ts";
import { startPickers } from "./pickers.ts";
import { startRefreshing } from "./refresh.ts";
import { startSymbols } from "./symbols.ts";

startFrame();
startNotices();
startDialogs();
startDrafts();
startForms();
startListboxes();
startPickers();
startFilters();
startRefreshing();
startBoard();
startLines();
startSymbols();
startFinder();
