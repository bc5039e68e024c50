// Draws a customer's chat.

import { ChatSession } from "./chat-session.js";
import { language, words } from "./chat-words.js";
import { clockTime, make, showList, stickToBottom, submitOnEnter, withButtonTitles } from "./dom.js";

const LINK = /(https?:\/\/[^\s<>"，。]*[^\s<>"，。.,;:!?)])/;

const withLinks = (text) =>
  text.split(LINK).map((part, index) =>
    index % 2 ? make("a", { href: part, target: "_blank", rel: "noopener noreferrer" }, part) : part,
  );

/** Fill `root` with a chat, and return its `session` and a way to `say` something. */
export async function mountChat(root, onChange = () => {}) {
  const header = make("header");
  const log = make("ol.log", { role: "log", tabindex: 0 });
  const banners = make("div", { role: "status" });
  const input = make("textarea", { rows: 1, placeholder: words.placeholder, "aria-label": words.placeholder });
  const form = make("form.entry", { onsubmit: submit }, input, make("button.button.primary", {}, words.send));
  const session = new ChatSession(draw);
  let justRated = false;

  function submit(event) {
    event.preventDefault();
    if (input.value.trim()) say(input.value.trim());
    input.value = "";
  }

  function say(text) {
    justRated = false;
    session.send(text);
    log.scrollTop = log.scrollHeight;
  }

  // The poll shows the result, or that the connection is down.
  const post = (path, body) => session.call(path, body).then(() => true, () => false);

  async function rate(rating) {
    justRated = await post("rating", { rating });
    draw();
  }

  function draw() {
    const { status, title, online } = session;
    const transcript = withButtonTitles(session.transcript);
    const lastSaid = transcript.findLastIndex((message) => message.role === "customer");
    const ended = Boolean(status.rating_due || justRated);
    const messages = transcript.map((message, index) => ({
      ...message,
      buttons: index > lastSaid && status.owner === "bot" ? message.buttons : null,
    }));
    input.maxLength = session.max_message_characters;
    const shown = { offline: !online, waiting: status.owner === "queue", rate: status.rating_due, thanks: justRated };
    showList(header, [{ ...status, title, ended, begun: session.messages.length > 0 }], drawHeader);
    showList(log, messages.length ? messages : [{ role: "welcome" }], drawMessage);
    showList(banners, Object.keys(shown).filter((name) => shown[name]), drawBanner);
    onChange(session);
  }

  function drawHeader({ owner, agent, title, ended, begun }) {
    const name = owner === "agent" ? agent : title;
    const restart = () => {
      justRated = false;
      session.open({ fresh: true });
    };
    const onclick = ended ? restart : () => post("leave", { end: true });
    return make("div.identity", {},
      make(`span.avatar.${owner}`, { "aria-hidden": "true" }, [...name][0]),
      make("div.who", {}, make("strong", {}, name), make("span.muted", {}, words[`${owner}Status`])),
      begun && make("button.button.quiet", { onclick }, ended ? words.restart : words.end),
    );
  }

  function drawMessage({ role, text, author, at, image, buttons, progress }) {
    if (role === "welcome") return make("li.welcome", {}, words.welcome);
    if (role === "notice") return make("li.message.notice", {}, text);
    if (role === "customer") {
      return make(`li.message.outgoing.${words[progress] ? "unsent" : ""}`, {},
        make("div.bubble", { dir: "auto" }, text),
        words[progress] && make("span.meta", {}, words[progress]),
      );
    }
    const choice = ({ title, payload }) => make("button.button", { onclick: () => say(payload) }, title);
    return make(`li.message.${role}`, {},
      make("span.meta", {}, make("strong", {}, author ?? words.bot), clockTime(at)),
      make("div.bubble", { dir: "auto" }, withLinks(text), image && make("img", { src: image, alt: "" })),
      buttons && make("div.choices", {}, buttons.map(choice)),
    );
  }

  function drawBanner(name) {
    const star = (count) => make("button", { "aria-label": words.stars(count), onclick: () => rate(count) }, "★");
    return make(`div.banner.${name === "rate" || name === "thanks" ? "rating" : ""}`, {},
      words[name],
      name === "waiting" && make("button.button", { onclick: () => post("leave", {}) }, words.back),
      name === "rate" && make("div.stars", {}, [1, 2, 3, 4, 5].map(star)),
    );
  }

  root.lang = language;
  submitOnEnter(input);
  stickToBottom(log);
  await session.open();
  root.append(header, log, banners, form);
  return { session, say };
}
