// Draws the labelling page. It has no text field, so its single keys cannot be mistaken for typing.

import { say } from "./label-words.js";
import { giveGrade, loadMore, move, retry, store, toggle } from "./labelling.js";
import { TopBar } from "./topbar.js";
import { classes, html, mount } from "./ui.js";

const KEYS = {
  ...Object.fromEntries([..."0123456789P"].map((grade) => [grade, () => giveGrade(grade)])),
  A: () => toggle("anger"),
  H: () => toggle("request"),
  ARROWLEFT: () => move(-1),
  BACKSPACE: () => move(-1),
  ARROWRIGHT: () => move(1),
};

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  // By its place too, for a French keyboard's digits and for other scripts' letters.
  const run = KEYS[event.key.toUpperCase()] ?? KEYS[event.code.replace(/^(Digit|Key)/, "")];
  if (!run) return;
  event.preventDefault();
  run();
}

function Chat({ item }) {
  const message = ({ index, role, text }, number) => html`
    <li key=${index} class=${classes("message", role === "server" && "outgoing", number === item.turns.length - 1 && "graded")}>
      <p class="bubble" dir="auto">${text || "…"}</p>
    </li>`;
  return html`<section id="chat" class="card" aria-live="polite"><ol>${item.turns.map(message)}</ol></section>`;
}

function Controls({ item, rubric }) {
  const mark = (key, name, isOn) => html`
    <button class="button" aria-pressed=${String(isOn)} title=${rubric.marks[name]} onClick=${KEYS[key]}><kbd>${key}</kbd>${say(name)}</button>`;
  const button = (grade) => html`
    <button class="button" aria-pressed=${String(item.grade === grade)} aria-label=${say("grade", { grade })} onClick=${KEYS[grade]}>${grade}</button>`;
  const rows = Object.entries(rubric.grades).sort(([one], [other]) => (one < other ? -1 : 1));
  return html`
    <section id="controls" class="card">
      <h1>${rubric.question}</h1>
      <div class="marks">${mark("A", "anger", item.anger)}${mark("H", "request", item.request)}</div>
      <p class="muted small">${say("marksFirst")}</p>
      <ul id="grades">${rows.map(([range, meaning]) => html`<li><span>${range.split("-").map(button)}</span><span class="meaning">${meaning}</span></li>`)}</ul>
      <p class="muted small wide">${rubric.advice}</p>
    </section>`;
}

function page({ items, position, rubric, unsaved, problem, isLoading }) {
  const item = items[position];
  return html`
    <${TopBar} page="label"><span id="count" role="status">${say("saved", { count: items.filter((one) => one.isSaved).length })}</span><//>
    ${problem && html`
      <p id="trouble" role="alert">
        ${unsaved.length ? say("unsaved", { count: new Set(unsaved).size, cause: problem }) : problem}
        <button class="link" onClick=${retry}>${say("retry")}</button>
      </p>`}
    <main id="labelling">
      ${item && html`<${Chat} key=${position} item=${item} /><${Controls} item=${item} rubric=${rubric} />`}
      ${!item && !problem && html`
        <section id="no-turn"><h1>${say(isLoading ? "loading" : "finished")}</h1>${!isLoading && html`<p class="muted">${say("finishedNote")}</p>`}</section>`}
      <footer>
        <button class="button" disabled=${position === 0} onClick=${() => move(-1)}><kbd>←</kbd>${say("back")}</button>
        <button class="button" disabled=${!item} onClick=${() => move(1)}>${say("skip")}<kbd>→</kbd></button>
      </footer>
    </main>`;
}

mount(document.body, store, page);
loadMore();
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => store.state.unsaved.length && event.preventDefault());
