// Starts the desk's report, and keeps it fresh.

import { byId, make } from "./dom.js";
import { request } from "./http.js";
import { showReport } from "./report.js";

const PERIODS = [[1, "24 hours"], [7, "7 days"], [30, "30 days"], [90, "90 days"]];
const REFRESH_MS = 60_000;

let chosenDays = 7;

async function load(days) {
  chosenDays = days;
  const status = byId("status");
  Object.assign(status, { textContent: "Updating…", className: "muted" });
  try {
    const data = await request(`../api/report?days=${days}`);
    if (days !== chosenDays) return;
    const buttons = PERIODS.map(([length, name]) =>
      make("button", { onclick: () => load(length), "aria-pressed": String(length === days) }, name),
    );
    showReport(byId("report"), data, make("div.tabs", { role: "group", "aria-label": "Period" }, buttons));
    status.textContent = "";
  } catch (error) {
    if (error.status === 401) location.replace("../login");
    Object.assign(status, { textContent: error.message, className: "failed" });
  }
}

// Not while nobody looks, nor while somebody reads an open row.
setInterval(() => document.hidden || document.querySelector("details[open]") || load(chosenDays), REFRESH_MS);
load(chosenDays);
