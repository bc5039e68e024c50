// Starts the customer's page.

import { Chat } from "./chat.js";
import { start, store } from "./chat-session.js";
import { html, mount } from "./ui.js";

let lastSeen = Infinity; // the id of the last message that was on the screen

/** A customer who waits in another tab sees in this one's title that a person has written. */
function countUnseen({ messages, page }) {
  if (!document.hidden) lastSeen = messages.at(-1)?.id ?? 0;
  const unseen = messages.filter(({ id, role }) => role === "agent" && id > lastSeen).length;
  document.title = unseen ? `(${unseen}) ${page.title}` : page.title;
}

await start();
const { language, direction } = store.state.page;
Object.assign(document.documentElement, { lang: language, dir: direction });
mount(document.getElementById("chat"), store, (state) => html`<${Chat} state=${state} />`);
store.subscribe(countUnseen);
addEventListener("visibilitychange", () => store.update());
