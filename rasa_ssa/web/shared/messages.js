// What a message holds, and when it was said. The customer's page and the desk show these alike.

import { html } from "./ui.js";

const LINK = /(https?:\/\/[^\s<>"，。]*[^\s<>"，。.,;:!?)])/;

const link = (href, text) => html`<a href=${href} target="_blank" rel="noopener noreferrer">${text}</a>`;
const withLinks = (text) => text.split(LINK).map((part, index) => (index % 2 ? link(part, part) : part));

/** A response's `custom`, `attachment` or `elements` can have any shape, so this shows all that it holds. */
function details(value) {
  if (value === null || typeof value !== "object") return withLinks(String(value ?? ""));
  if (Array.isArray(value)) return value.map((item) => html`<div class="item">${details(item)}</div>`);
  const { title, text, ...rest } = value;
  return html`
    ${title != null && html`<div><strong>${details(title)}</strong></div>`}
    ${text != null && html`<div>${details(text)}</div>`}
    ${Object.entries(rest).map(([name, item]) => html`<div><span class="muted">${name}: </span>${details(item)}</div>`)}`;
}

/** The desk loads nothing from elsewhere, so without `showsImages` an image is a link. */
export function Content({ message: { text, image, attachment, custom, elements }, attachmentName, showsImages }) {
  const card = (content) => html`<div class="details">${content}</div>`;
  return html`
    ${withLinks(text)}
    ${image && (showsImages ? html`<img src=${image} alt="" />` : card(withLinks(image)))}
    ${attachment && card(html`<div><strong>${attachmentName}</strong></div>${details(attachment)}`)}
    ${[custom, elements].filter(Boolean).map((value) => card(details(value)))}`;
}

/** The messages, with each button's payload shown as the title that the customer pressed. */
export function withButtonTitles(messages) {
  const titles = new Map();
  return messages.map((message) => {
    for (const { payload, title } of message.buttons ?? []) titles.set(payload, title);
    const title = message.role === "customer" && titles.get(message.text);
    return title ? { ...message, text: title } : message;
  });
}

const formats = new Map();

/** A time in the page's language, with the browser's regional habits if it shares that language. */
export function formatted(seconds, options) {
  const { lang } = document.documentElement;
  const key = lang + JSON.stringify(options);
  const locale = navigator.languages.find((tag) => tag.startsWith(lang) && !tag.includes("@")) ?? lang;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, options));
  return formats.get(key).format(seconds * 1000);
}

export const clockTime = (seconds) => formatted(seconds, { timeStyle: "short" });
export const dateAndTime = (seconds) => formatted(seconds, { dateStyle: "medium", timeStyle: "short" });

/** Each message as `draw` gives it, with the date before the first one of each day. */
export function underDates(messages, draw) {
  let lastDay;
  return messages.flatMap((message) => {
    const day = formatted(message.at, { dateStyle: "full" });
    const heading = day !== lastDay && html`<li class="day" key=${`day:${message.key}`}>${day}</li>`;
    lastDay = day;
    return heading ? [heading, draw(message)] : [draw(message)];
  });
}
