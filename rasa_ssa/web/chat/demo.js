// The demo: a customer's chat, with its scores beside it.

import { Chat } from "./chat.js";
import { say, start, store } from "./chat-session.js";
import { percent } from "./dom.js";
import { request, takeLinkToken } from "./http.js";
import { Bar, Satisfaction, scoredTurns } from "./scores.js";
import { html, mount } from "./ui.js";

const SUGGESTIONS = {
  "Ask the guide": ["How is the food at Saffron Door?", "And the service?", "Book a table"],
  "Lose patience": ["That's not what I asked.", "This is useless, you are wasting my time!", "太差了，根本没用！"],
  "Ask for help": ["I want to talk to a person"],
};
const link = takeLinkToken();

let scoredUpTo;

async function refreshScores({ token, messages }) {
  const wanted = `${token}:${messages.length}`;
  if (wanted === scoredUpTo) return;
  scoredUpTo = wanted;
  const scores = await request("scores", { headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
  if (scores && wanted === scoredUpTo) store.update({ scores });
}

function Scores({ messages = [], cases: [lastCase] = [] }) {
  const turns = scoredTurns(messages);
  const probability = ([label, share]) =>
    html`<div class="probability"><span>${label}</span><${Bar} share=${share} tone=${label} /><span>${percent(share)}</span></div>`;
  return html`
    <div id="scores">
      ${turns.length === 0 ? html`<p class="muted">Each message is scored as it arrives. Send one to see.</p>` : html`
        <div><h3>Sentiment of the last message</h3>${Object.entries(turns.at(-1).score.sentiment).map(probability)}</div>
        <div><h3>Estimated satisfaction so far</h3><${Satisfaction} turns=${turns} /></div>`}
      ${lastCase && html`<p class="verdict"><strong>Escalated. </strong>${lastCase.explanation}</p>`}
    </div>`;
}

const demo = (state) => html`
  <header class="topbar">
    <span class="brand"><img src="static/icon.svg" alt="" /> rasa-ssa <span class="muted wide">demo</span></span>
    <a class="button primary" href=${link ? `../desk/login#${new URLSearchParams({ link })}` : "../desk/"} target="_blank" rel="noopener">
      Open the agent desk
    </a>
  </header>
  <main>
    <section class="chat card" aria-label="Customer chat" lang=${state.page.language} dir=${state.page.direction}><${Chat} state=${state} /></section>
    <aside>
      <section class="card panel" aria-label="Live scores">
        <h2>Live scores <span class="muted">Only this demo shows them to the customer</span></h2>
        <${Scores} ...${state.scores} />
      </section>
      <section class="card panel">
        <h2>Try saying</h2>
        <div id="suggestions">
          ${Object.entries(SUGGESTIONS).map(([title, texts]) => html`
            <div><h3>${title}</h3>${texts.map((text) => html`<button class="button" onClick=${() => say(text)}>${text}</button>`)}</div>`)}
        </div>
        <p class="muted">Open the desk first, and a chat that escalates is handed to you. With nobody there, it is kept for follow-up and the bot carries on.</p>
      </section>
    </aside>
  </main>`;

await start();
store.subscribe(refreshScores);
mount(document.body, store, demo);
