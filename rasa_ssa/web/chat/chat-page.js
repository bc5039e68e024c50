// Starts the customer's page.

import { Chat } from "./chat.js";
import { start, store } from "./chat-session.js";
import { html, mount } from "./ui.js";

await start();
const { title, language, direction } = store.state.page;
document.title = title;
Object.assign(document.documentElement, { lang: language, dir: direction });
mount(document.getElementById("chat"), store, (state) => html`<${Chat} state=${state} />`);
