// Starts a saved report, whose data is in the page.

import { byId } from "./dom.js";
import { showReport } from "./report.js";

showReport(byId("report"), JSON.parse(byId("data").textContent));
