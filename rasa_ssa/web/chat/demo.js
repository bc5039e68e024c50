// The demo: a customer's chat, with its scores beside it.

import { mountChat } from "./chat.js";
import { byId, make, percent } from "./dom.js";
import { request, takeLinkToken } from "./http.js";
import { bar, satisfaction, scoredTurns } from "./scores.js";

const SUGGESTIONS = {
  "Ask the guide": ["How is the food at Saffron Door?", "And the service?", "Book a table"],
  "Lose patience": ["That's not what I asked.", "This is useless, you are wasting my time!", "太差了，根本没用！"],
  "Ask for help": ["I want to talk to a person"],
};

let latest;

async function refresh(session) {
  const wanted = (latest = `${session.token}:${session.messages.length}`);
  const chat = await request("scores", { headers: { Authorization: `Bearer ${session.token}` } }).catch(() => null);
  if (chat && wanted === latest) byId("scores").replaceChildren(...drawScores(chat).filter(Boolean));
}

function drawScores({ messages, cases: [lastCase] }) {
  const turns = scoredTurns(messages);
  const verdict = lastCase && make("p.verdict", {}, make("strong", {}, "Escalated. "), lastCase.explanation);
  if (!turns.length) return [make("p.muted", {}, "Each message is scored as it arrives. Send one to see."), verdict];
  const probability = ([label, share]) =>
    make("div.probability", {}, make("span", {}, label), bar(share, label), make("span", {}, percent(share)));
  return [
    make("div", {},
      make("h3", {}, "Sentiment of the last message"),
      Object.entries(turns.at(-1).score.sentiment).map(probability),
    ),
    make("div", {}, make("h3", {}, "Satisfaction so far"), satisfaction(turns)),
    verdict,
  ];
}

const link = takeLinkToken();
if (link) byId("desk-link").href = `../desk/login#${new URLSearchParams({ link })}`;

const { say } = await mountChat(byId("chat"), refresh);
for (const [title, texts] of Object.entries(SUGGESTIONS)) {
  const buttons = texts.map((text) => make("button.button", { onclick: () => say(text) }, text));
  byId("suggestions").append(make("div", {}, make("h3", {}, title), buttons));
}
