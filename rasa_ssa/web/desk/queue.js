// The lists of cases, and the alert for a new one.

import { me, now, toast } from "./desk-api.js";
import { OUTCOMES, channelName, duration, reasonName } from "./desk-words.js";
import { byId, make, percent, showList } from "./dom.js";

const root = byId("queue");
let known = null;

const linkTo = (item) => (item.id ? `#case/${item.id}` : `#chat/${encodeURIComponent(item.sender)}`);

export function showQueue(queue) {
  const mine = queue.claimed.filter((item) => item.agent === me.name);
  const sections = [
    ["Your chats", mine],
    ["Waiting", queue.waiting, queue.counts.waiting],
    ["At risk", queue.at_risk],
    ["Follow up", queue.follow_up, queue.counts.follow_up],
    ["With other agents", queue.claimed.filter((item) => !mine.includes(item))],
    ["Recently closed", queue.closed, ""],
  ];
  const rows = sections.flatMap(([heading, items, count = items.length]) => {
    if (items.length) return [{ heading, count }, ...items];
    return heading === "Waiting" ? [{ heading, count }, { empty: "Nobody is waiting." }] : [];
  });
  showList(root, rows, drawRow);
  refreshRows();
  document.title = `${queue.waiting.length ? `(${queue.counts.waiting}) ` : ""}Agent desk`;
  announceNew([...queue.waiting, ...queue.follow_up]);
}

function drawRow(item) {
  if (item.heading) return make("h2", {}, item.heading, make("span", {}, String(item.count)));
  if (item.empty) return make("p.muted", {}, item.empty);
  const facts = [
    item.id && `#${item.id}`,
    channelName(item.channel),
    OUTCOMES[item.outcome],
    item.agent,
    item.state === "closed" && item.rating && `★ ${item.rating}`,
  ];
  return make("a.row", { href: linkTo(item), "data-focus": linkTo(item) },
    make("span.top", {},
      make("strong.clipped", {}, item.id ? reasonName(item.reason) : "With the bot"),
      item.urgent && item.state !== "closed" && make("span.pill.negative", {}, "Urgent"),
      !item.id && make("span.pill.warning", {}, `${percent(item.risk)} risk`),
      make("time", { "data-since": item.since }),
    ),
    make("span.clipped", { dir: "auto" }, item.preview ?? item.explanation),
    make("small.clipped", {}, facts.filter(Boolean).join(" · ")),
  );
}

export function refreshRows() {
  for (const time of root.querySelectorAll("time")) time.textContent = duration(now() - time.dataset.since);
  for (const row of root.querySelectorAll(".row")) row.setAttribute("aria-current", row.hash === location.hash);
}

/** Open the chat `step` rows from the current one. */
export function moveBy(step) {
  const rows = [...root.querySelectorAll(".row")];
  const next = rows[rows.findIndex((row) => row.hash === location.hash) + step];
  next?.focus();
  next?.click();
}

function announceNew(cases) {
  const entry = (item) => `${item.id}:${item.since}`;
  const fresh = known ? cases.filter((item) => !known.has(entry(item))) : [];
  known = new Set(cases.map(entry));
  if (!fresh.length) return;
  const [first] = fresh;
  const kind = first.state === "waiting" ? "Waiting" : "To follow up";
  const text = `${kind}: ${reasonName(first.reason)}${fresh.length > 1 ? `, and ${fresh.length - 1} more` : ""}`;
  toast(text, linkTo(first));
  chime();
  if (!document.hasFocus() && window.Notification?.permission === "granted") {
    new Notification(text, { body: first.explanation, tag: entry(first) }).onclick = () => {
      window.focus();
      location.hash = linkTo(first);
    };
  }
}

let audio;

function chime() {
  if (!navigator.userActivation?.hasBeenActive) return; // browsers allow sound only after a click or a key
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 880 });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(0.12, audio.currentTime).exponentialRampToValueAtTime(0.001, audio.currentTime + 0.5);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.5);
}
