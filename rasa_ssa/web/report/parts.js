// Small pieces that several sections of the report use.

import { make, percent } from "./dom.js";

// From worst to best, like every list of counts in the data.
export const TONES = ["negative", "neutral", "positive"];
export const VERDICTS = ["unsatisfied", "met", "satisfied"];

/** The desk's live view fills this in for its agent's language. A saved page is in English. */
export const translations = new Map();
export const worded = (text) => translations.get(text) ?? text;

/** A tag for a sentence with values. Its key has {} for each, and its translation {0}, {1} and so on. */
export function say(parts, ...values) {
  const translation = translations.get(parts.join("{}").replace(/\s+/g, " "));
  return translation?.replace(/\{(\d)\}/g, (_, index) => values[index]) ?? String.raw({ raw: parts }, ...values);
}

export const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
export const whole = (number) => Math.round(number).toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${translations.get(noun) ?? (Math.round(number) === 1 ? noun : `${noun}s`)}`;
export const fineShare = (share) => (share > 0 && share < 0.0995 ? `${(share * 100).toFixed(1)}%` : percent(share));
export const shareOf = (part, all) => (all ? fineShare(part / all) : "–");
export const nothing = (message) => make("p.nothing", {}, message);

export function panel(kind, title, note, ...content) {
  const heading = make("header", {}, make("h2", {}, title), make("p.muted", {}, note));
  return make(`section.card.panel.${kind}`, {}, heading, ...content);
}

/** Through the style object, since the content policy forbids style attributes. */
export function styled(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(`--${name}`, value);
  return node;
}

export function message(role, text, ...notes) {
  const bubble = make("div.bubble", { dir: "auto" }, text || worded("(no text)"));
  return make(`li.message.${role === "customer" ? "incoming" : "outgoing"}`, {}, bubble, make("div.meta", {}, ...notes));
}

/** A link to a chat in the desk. A saved page has no `linkTo`, and so no link. */
export const chatLink = (linkTo, chatId) => linkTo && make("a.link", { href: linkTo(chatId), target: "_blank" }, worded("Open chat"));

/** Buttons that choose what `list` shows. `titles` has one for each kind, and `rowsOf(kind)` gives its nodes. */
export function tabsFor(list, label, titles, chosen, rowsOf) {
  const tabs = Object.entries(titles).map(([kind, title]) => make("button", { onclick: () => choose(kind), value: kind }, title));
  function choose(kind) {
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.value === kind);
    list.replaceChildren(...rowsOf(kind).filter(Boolean));
  }
  choose(chosen);
  return make("div.tabs", { role: "group", "aria-label": label }, tabs);
}

/** The first few of `nodes`, and a button for the rest. */
export function firstFew(nodes, few) {
  const rest = nodes.slice(few);
  for (const node of rest) node.hidden = true;
  const onclick = ({ target }) => {
    for (const node of rest) node.hidden = false;
    target.remove();
  };
  return [...nodes, rest.length > 0 && make("button.button.quiet.more", { onclick }, say`Show ${rest.length} more`)];
}
