// What to fix first: the responses and intents after which calm customers turn negative.

import { make } from "./dom.js";
import { chatLink, counted, fineShare, firstFew, message, nothing, panel, say, shareOf, styled, tabsFor, whole, worded } from "./parts.js";

const ROWS_AT_FIRST = 6;
const SUBJECTS = { responses: "Response", intents: "Intent" };
const GROUPINGS = { text: "Grouped by its wording.", sentence: "A sentence that recurs in differing replies." };

let chosenSubject = "responses";

export function rankingPanel(ranking, csv, linkTo) {
  const list = make("div");
  const tabs = tabsFor(list, "Rank", { responses: worded("Responses"), intents: worded("Intents") }, chosenSubject, (kind) => {
    chosenSubject = kind;
    return rankingRows(kind, ranking, linkTo);
  });
  const note = say`How often a customer who was calm turns negative in the very next message. Over all replies that is
    ${shareOf(ranking.soured, ranking.calm)} (${whole(ranking.soured)} of ${whole(ranking.calm)}). Customers who were
    already unhappy are not counted.`;
  const tools = make("div.tools", {},
    tabs,
    make("button.button", { onclick: () => download(csv) }, worded("Export CSV")),
  );
  return panel("full.ranking", worded("What sours customers"), note, tools, list);
}

function download(csv) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  make("a", { href, download: "ranking.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function rankingRows(kind, ranking, linkTo) {
  const { rows, compared } = ranking[kind];
  const noun = SUBJECTS[kind].toLowerCase();
  if (!rows.length) {
    const hint = kind === "intents" ? worded(" Intents come from Rasa's trackers, the desk, or an intent column.") : "";
    return [nothing(say`No ${worded(noun)} has ${ranking.fewest_answers} or more answers from calm customers.${hint}`)];
  }
  const scale = Math.ceil(Math.max(...rows.map((row) => Math.max(row.high, row.usual))) * 10) / 10;
  const headings = ["", worded(SUBJECTS[kind]), worded("Soured, as counted"), say`Estimated rate and 95% interval, 0 to ${fineShare(scale)}`, worded("Extra soured")];
  return [
    !rows[0].clear && make("p.caution", {}, say`No ${worded(noun)} is clearly worse than the rest. Read this order as a hint.`),
    make("div.columns.headings", {}, headings.map((heading) => make("span", {}, heading))),
    ...firstFew(rows.map((row, index) => rankingRow(row, index + 1, scale, linkTo)), ROWS_AT_FIRST),
    make("p.footnote", {}, say`${counted(compared, noun)} compared. The estimated rate is the counted share, pulled towards the
      usual rate (the upright line) when counts are small. “Clearly worse” allows for how many were compared. This shows what comes before
      a sour message, which is not always its cause: open a row and read its examples.`),
  ];
}

function rankingRow(row, rank, scale, linkTo) {
  const places = Object.fromEntries(["low", "high", "rate", "usual"].map((name) => [name, `${(100 * row[name]) / scale}%`]));
  const interval = say`${fineShare(row.low)} to ${fineShare(row.high)}`;
  const summary = make("summary.columns", {},
    make("span.rank", {}, String(rank)),
    make("span.subject", {},
      make(row.name ? "strong.name" : "strong", { dir: "auto" }, row.name ?? row.text),
      row.name && make("span.muted", { dir: "auto" }, row.text),
    ),
    make("span.tally", {}, make("strong", {}, whole(row.soured)), say` of ${whole(row.calm)} (${shareOf(row.soured, row.calm)})`),
    make("span.estimate", {},
      styled(make("span.interval", { "aria-hidden": "true" }, make("i.span"), make("i.usual"), make("i.dot")), places),
      make("span", {}, make("strong", {}, fineShare(row.rate), make("small.inline", {}, worded(" estimated"))), make("small", {}, interval)),
    ),
    make("span.excess", {},
      make("strong", {}, row.excess >= 0.5 ? `+${whole(row.excess)}` : "–"),
      row.clear && make("span.pill.negative", {}, worded("Clearly worse")),
    ),
  );
  const facts = say`Seen ${counted(row.sent, "time")}: ${whole(row.already_unhappy)} with a customer who was already
    unhappy, and ${whole(row.ended)} as the last word to a calm one. After other replies, customers in the same
    mood sour ${fineShare(row.usual)} of the time. ${worded(GROUPINGS[row.basis] ?? "")}`;
  const more = make("div.opened", {}, make("p.muted", {}, facts), make("div.examples", {}, row.examples.map((one) => example(one, linkTo))));
  return make(`details.entry-row.${row.clear ? "clear" : "unclear"}`, {}, summary, more);
}

function example({ chat, asked, said, reaction }, linkTo) {
  const soured = message("customer", reaction, say`Chat ${chat}`, chatLink(linkTo, chat));
  soured.classList.add("negative");
  return make("ol.talk", {}, asked !== "" && message("customer", asked), message("server", said), soured);
}
