// Starts the desk: its top bar, its keys, and the queue.

import { write } from "./composer.js";
import { openFromAddress, takeStep } from "./conversation.js";
import { act, follow, me } from "./desk-api.js";
import { byId, make } from "./dom.js";
import { moveBy, refreshRows, showQueue } from "./queue.js";

const KEYS = {
  j: ["Next chat", () => moveBy(1)],
  k: ["Previous chat", () => moveBy(-1)],
  c: ["Claim", () => takeStep("claim")],
  r: ["Write a reply", () => write("reply")],
  n: ["Write a private note", () => write("note")],
  // Capitals, so that a stray letter does not end a chat.
  T: ["Take over", () => takeStep("take_over")],
  U: ["Release to the queue", () => takeStep("release")],
  H: ["Hand back to the bot", () => takeStep("hand_back")],
  E: ["Resolve", () => takeStep("resolve")],
  "?": ["Show these keys", () => byId("keys").showModal()],
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open) return;
  if (event.target.matches("textarea, select")) {
    if (event.key === "Escape") byId("transcript").focus();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key][1]();
  }
}

function showAvailability() {
  byId("available").setAttribute("aria-checked", me.available);
  byId("available").textContent = me.available ? "Available" : "Away";
}

function showTeam({ online, open_now: isOpen }) {
  byId("team").textContent = isOpen ? `${online.length} available` : "Outside opening hours";
  byId("team").title = online.join(", ");
  me.available = online.includes(me.name);
  showAvailability();
}

const keyName = (key) => (/[A-Z]/.test(key) ? `Shift ${key}` : key.toUpperCase());
for (const [key, [meaning]] of Object.entries({ ...KEYS, esc: ["Leave the message box"] })) {
  byId("keys").querySelector("dl").append(make("dt", {}, make("kbd", {}, keyName(key))), make("dd", {}, meaning));
}

byId("me").textContent = me.name;
byId("available").onclick = () => act("availability", { available: !me.available });
byId("show-keys").onclick = KEYS["?"][1];
byId("sign-out").onclick = async () => (await act("sign_out")) && location.replace("login");
byId("notify").hidden = window.Notification?.permission !== "default";
byId("notify").onclick = () => Notification.requestPermission().then(() => (byId("notify").hidden = true));
addEventListener("keydown", onKey);
addEventListener("hashchange", () => {
  openFromAddress();
  refreshRows();
});
setInterval(refreshRows, 1000);

showAvailability();
openFromAddress();
follow("queue", {}, {
  show: (queue) => {
    showQueue(queue);
    showTeam(queue);
  },
});
