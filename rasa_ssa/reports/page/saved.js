// Starts a saved report, whose data is in the page.

import { byId } from "../static/dom.js";
import { showReport } from "./report.js";

showReport(byId("report"), JSON.parse(byId("data").textContent));
