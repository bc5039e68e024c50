// The chats before a moment against those after it.

import { make } from "./dom.js";
import { counted, nothing, panel, say, shareOf, whole, worded } from "./parts.js";

const SECTIONS = {
  overall: "Overall",
  responses: "Calm customers soured by a response",
  intents: "Calm customers soured after an intent",
  unhappy: "Chats with an unhappy theme",
  unanswered: "Chats with an unanswered theme",
};

export function periodsPanel({ split, chosen, chats: [before, after], rows }) {
  const note = say`${counted(before, "chat")} began before ${split} UTC${chosen ? "" : worded(", the middle of the period")}, and
    ${whole(after)} after. “Better” and “Worse” are beyond chance, allowing for the number of rows.`;
  const sections = Object.entries(SECTIONS).map(([kind, title]) => {
    const own = rows.filter((row) => row.kind === kind);
    const headings = [worded(title), worded("Before"), worded("After"), worded("Change")].map((heading) => make("th", { scope: "col" }, heading));
    return own.length > 0 && make("tbody", {}, make("tr", {}, headings), own.map(changeRow));
  });
  const empty = before && after ? worded("Nothing went wrong in either period.") : worded("There are no chats on one side of that moment.");
  return panel("full.periods", worded("Before and after"), note, rows.length ? make("table.changes", {}, sections) : nothing(empty));
}

function changeRow({ name, before, after, change }) {
  const cell = ([times, all]) => make("td", {}, make("strong", {}, shareOf(times, all)), make("small", {}, say`${whole(times)} of ${whole(all)}`));
  const unclear = !after[1] ? worded("Not seen after") : !before[1] ? worded("Not seen before") : worded("No clear change");
  const verdict = { better: make("span.pill.positive", {}, worded("Better")), worse: make("span.pill.negative", {}, worded("Worse")) }[change];
  return make("tr", {}, make("td", { dir: "auto" }, worded(name)), cell(before), cell(after), make("td", {}, verdict ?? make("span.muted", {}, unclear)));
}
