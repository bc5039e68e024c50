// What to fix first: the responses and intents after which calm customers turn negative.

import { make } from "./dom.js";
import { counted, fineShare, firstFew, message, nothing, panel, shareOf, styled, whole } from "./parts.js";

const ROWS_AT_FIRST = 6;
const SUBJECTS = { responses: "Response", intents: "Intent" };
const GROUPINGS = { text: "Grouped by its wording.", sentence: "A sentence that recurs in differing replies." };

let chosenSubject = "responses";

export function rankingPanel(ranking, csv) {
  const list = make("div");
  const tabs = Object.keys(SUBJECTS).map((kind) =>
    make("button", { onclick: () => choose(kind), value: kind }, `${SUBJECTS[kind]}s`),
  );
  function choose(kind) {
    chosenSubject = kind;
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.value === kind);
    list.replaceChildren(...rankingRows(kind, ranking).filter(Boolean));
  }
  choose(chosenSubject);
  const note = `How often a customer who was calm turns negative in the very next message. Over all replies that is
    ${shareOf(ranking.soured, ranking.calm)} (${whole(ranking.soured)} of ${whole(ranking.calm)}). Customers who were
    already unhappy are not counted.`;
  const tools = make("div.tools", {},
    make("div.tabs", { role: "group", "aria-label": "Rank" }, tabs),
    make("button.button", { onclick: () => download(csv) }, "Export CSV"),
  );
  return panel("full.ranking", "What sours customers", note, tools, list);
}

function download(csv) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  make("a", { href, download: "ranking.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function rankingRows(kind, ranking) {
  const { rows, compared } = ranking[kind];
  const noun = SUBJECTS[kind].toLowerCase();
  if (!rows.length) {
    const hint = kind === "intents" ? " Intents come from Rasa's trackers, the desk, or an intent column." : "";
    return [nothing(`No ${noun} has ${ranking.fewest_answers} or more answers from calm customers.${hint}`)];
  }
  const scale = Math.ceil(Math.max(...rows.map((row) => Math.max(row.high, row.usual))) * 10) / 10;
  const headings = ["", SUBJECTS[kind], "Soured", `Rate and 95% interval, 0 to ${fineShare(scale)}`, "Extra soured"];
  return [
    !rows[0].clear && make("p.caution", {}, `No ${noun} is clearly worse than the rest. Read this order as a hint.`),
    make("div.columns.headings", {}, headings.map((heading) => make("span", {}, heading))),
    ...firstFew(rows.map((row, index) => rankingRow(row, index + 1, scale)), ROWS_AT_FIRST),
    make("p.footnote", {}, `${counted(compared, noun)} compared. Rates are pulled towards the usual rate (the upright
      line) when counts are small. “Clearly worse” allows for how many were compared. This shows what comes before
      a sour message, which is not always its cause: open a row and read its examples.`),
  ];
}

function rankingRow(row, rank, scale) {
  const places = Object.fromEntries(["low", "high", "rate", "usual"].map((name) => [name, `${(100 * row[name]) / scale}%`]));
  const interval = `${fineShare(row.low)} to ${fineShare(row.high)}`;
  const summary = make("summary.columns", {},
    make("span.rank", {}, String(rank)),
    make("span.subject", {},
      make(row.name ? "strong.name" : "strong", { dir: "auto" }, row.name ?? row.text),
      row.name && make("span.muted", { dir: "auto" }, row.text),
    ),
    make("span.tally", {}, make("strong", {}, whole(row.soured)), ` of ${whole(row.calm)}`),
    make("span.estimate", {},
      styled(make("span.interval", { "aria-hidden": "true" }, make("i.span"), make("i.usual"), make("i.dot")), places),
      make("span", {}, make("strong", {}, fineShare(row.rate)), make("small", {}, interval)),
    ),
    make("span.excess", {},
      make("strong", {}, row.excess >= 0.5 ? `+${whole(row.excess)}` : "–"),
      row.clear && make("span.pill.negative", {}, "Clearly worse"),
    ),
  );
  const facts = `Seen ${counted(row.sent, "time")}: ${whole(row.already_unhappy)} with a customer who was already
    unhappy, and ${whole(row.ended)} as the last word to a calm one. After other replies, customers in the same
    mood sour ${fineShare(row.usual)} of the time. ${GROUPINGS[row.basis] ?? ""}`;
  const more = make("div.opened", {}, make("p.muted", {}, facts), make("div.examples", {}, row.examples.map(example)));
  return make(`details.entry-row.${row.clear ? "clear" : "unclear"}`, {}, summary, more);
}

function example({ chat, asked, said, reaction }) {
  const soured = message("customer", reaction, `Chat ${chat}`);
  soured.classList.add("negative");
  return make("ol.talk", {}, asked !== "" && message("customer", asked), message("server", said), soured);
}
