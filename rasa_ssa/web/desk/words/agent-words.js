// The agents' pages in their language: the one chosen on the desk, or else the browser's.

import { capitalised } from "./desk-words.js";
import { keep, recall } from "./storage.js";
import { filled } from "./ui.js";
import en from "./words-en.js";
import zh from "./words-zh.js";

const WORDS = { en, zh };
const KEY = "ssa-desk:language";
const wanted = [new URLSearchParams(location.search).get("lang"), recall(KEY), ...navigator.languages];

export const LANGUAGE_NAMES = { en: "English", zh: "中文" };
export const language = wanted.map((tag) => tag?.slice(0, 2).toLowerCase()).find((code) => Object.hasOwn(WORDS, code)) ?? "en";

export function chooseLanguage(code) {
  keep(KEY, code);
  history.replaceState(null, "", location.pathname + location.hash);
  location.reload();
}

const known = (key) => (Object.hasOwn(WORDS[language], key) ? WORDS[language][key] : en[key]);

export const t = (key, values) => filled(known(key) ?? key, values);

/** A name from the server, which may be one of a team's own rules or channels. */
export const nameOf = (kind, name) => known(`${kind}.${name}`) ?? capitalised(name ?? "");

/** The server words its refusals in English, and gives the common ones a code. */
export const refusalText = (error) => known(`refusal.${error.code}`) ?? error.message;

/** A rule explains itself in English. The built-in ones have a general sentence in other languages. */
export const explanationOf = ({ reason, explanation }) => known(`explanation.${reason}`) ?? explanation;

export function duration(seconds) {
  const [size, unit] = [[86400, "days"], [3600, "hours"], [60, "minutes"]].find(([size]) => seconds >= size) ?? [1, "seconds"];
  return t(`unit.${unit}`, { count: Math.max(0, Math.floor(seconds / size)) });
}

/** What happened, for a line of the transcript that only agents see. Its own `text` is English. */
export function eventText({ text, step, names, escalation, rating }) {
  const key = `event.${step ?? (escalation ? "escalated" : rating && "rated")}`;
  return known(key) ? t(key, { ...names, rating, reason: nameOf("reason", escalation) }) : text;
}
