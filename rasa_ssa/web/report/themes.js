// What the unhappy and the unanswered messages are about.

import { make } from "./dom.js";
import { chatLink, counted, fineShare, firstFew, message, nothing, panel, shareOf, styled, tabsFor, total, whole } from "./parts.js";

const THEMES_AT_FIRST = 6;

export function themesPanel(themes, chats, linkTo) {
  const list = make("div");
  const titles = { unhappy: `Unhappy (${whole(themes.unhappy.messages)})`, unanswered: `Unanswered (${whole(themes.unanswered.messages)})` };
  const first = themes.unhappy.rows.length || !themes.unanswered.rows.length ? "unhappy" : "unanswered";
  const tabs = tabsFor(list, "Messages", titles, first, (kind) => themeRows(kind, themes, chats, linkTo));
  const note = `Unhappy messages, and those that the bot said it did not understand, grouped by meaning. Each theme is
    named by a typical message in it.`;
  return panel("full.themes", "What customers are unhappy about", note, make("div.tools", {}, tabs), list);
}

function themeRows(kind, themes, chats, linkTo) {
  const { rows, messages } = themes[kind];
  if (!rows.length) return [nothing(messages ? `No theme comes up in ${themes.fewest_chats} chats or more.` : `No message is ${kind}.`)];
  const headings = ["", "Theme", "Chats", rows[0].trend.length ? "Share of chats over time" : ""];
  const covered = total(rows.map((row) => row.messages));
  return [
    make("div.columns.headings", {}, headings.map((heading) => make("span", {}, heading))),
    ...firstFew(rows.map((row, index) => themeRow(row, index + 1, chats, linkTo)), THEMES_AT_FIRST),
    make("p.footnote", {}, `These themes hold ${whole(covered)} of the ${counted(messages, `${kind} message`)}.`),
  ];
}

function themeRow(row, rank, chats, linkTo) {
  const highest = Math.max(...row.trend) || 1;
  const bars = row.trend.map((share) =>
    styled(make(share == null ? "i.empty" : "i", { title: share != null && fineShare(share) }), { share: share / highest }),
  );
  const summary = make("summary.columns", {},
    make("span.rank", {}, String(rank)),
    make("span.subject", {}, make("strong", { dir: "auto" }, `“${row.name}”`), make("span.muted", { dir: "auto" }, row.keywords.join(" · "))),
    make("span.tally", {}, make("strong", {}, whole(row.chats)), ` (${shareOf(row.chats, chats)} of all)`),
    make("span.spark", {}, bars),
  );
  const usual = row.response && ` ${whole(row.response.times)} of them ${row.kind === "unhappy" ? "came after" : "got"} ${row.response.name}.`;
  const examples = make("div.examples", {}, row.examples.map((one) => themeExample(row.kind, one, linkTo)));
  return make("details.entry-row", {}, summary, make("div.opened", {}, make("p.muted", {}, `${counted(row.messages, "message")}.`, usual), examples));
}

function themeExample(kind, { chat, asked, reply, text }, linkTo) {
  const own = message("customer", text, `Chat ${chat}`, chatLink(linkTo, chat));
  const answer = reply !== "" && message("server", reply);
  if (kind === "unanswered") return make("ol.talk", {}, own, answer);
  own.classList.add("negative");
  return make("ol.talk", {}, asked !== "" && message("customer", asked), answer, own);
}
