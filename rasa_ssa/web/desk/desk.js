// Starts the inbox, and lays it out.

import { t } from "./agent-words.js";
import { callAttention } from "./attention.js";
import { Conversation } from "./conversation.js";
import { me, signInUrl } from "./desk-api.js";
import { Dialog, openDialog } from "./dialogs.js";
import { followQueue, openFromAddress } from "./following.js";
import { act, store, update } from "./inbox.js";
import { Insights } from "./insights.js";
import { Queue } from "./queue.js";
import { onKey, SHORTCUTS } from "./shortcuts.js";
import { TopBar } from "./topbar.js";
import { classes, html, Icon, mount } from "./ui.js";
import { dropStored, restore } from "./writing.js";

function Presence({ queue }) {
  const isAvailable = queue.online.includes(me.name);
  return html`
    <span class="muted wide" title=${queue.online.join(", ")}>${queue.open_now ? t("teamAvailable", { count: queue.online.length }) : t("closedNow")}</span>
    <button id="available" class="button" role="switch" aria-checked=${String(isAvailable)} onClick=${() => act("availability", { available: !isAvailable })}>
      ${t(isAvailable ? "available" : "away")}
    </button>`;
}

// The page stays, so that the rest of a sentence is not typed into the sign-in form.
function Trouble({ connection, viewer }) {
  if (connection === "online") return null;
  return html`
    <p id="connection" role="alert">
      ${connection === "offline" && t("reconnecting")}
      ${connection === "ended" && html`${t("sessionEnded")} <a href=${signInUrl("ended")}>${t("signIn")}</a>`}
      ${connection === "switched" && html`${t("accountChanged", { name: viewer })} <a href="./">${t("reload")}</a>`}
    </p>`;
}

const inbox = (state) => html`
  <${TopBar} page="inbox">
    ${state.queue && html`<${Presence} queue=${state.queue} />`}
    <button class="button quiet wide" aria-label=${t("keys")} title=${t("keys")} onClick=${() => openDialog("keys", { shortcuts: SHORTCUTS })}>?</button>
    <button id="me" class="button quiet" aria-label=${t("account")} title=${t("account")} onClick=${() => openDialog("account")}>
      <${Icon} name="person" /><span class="wide clipped">${me.display_name ?? me.name}</span>
    </button>
  <//>
  <${Trouble} ...${state} />
  <main id="layout" class=${classes(state.target && "open", state.showsInsights && "details")}>
    <${Queue} ...${state} />
    ${state.target
      ? html`<${Conversation} ...${state} /><${Insights} ...${state} />`
      : html`<section id="nothing-open"><${Icon} name="chat" /><h1>${t("nothingOpen")}</h1><p class="muted">${t("nothingOpenNote")}</p></section>`}
  </main>
  <div id="toast" role="status">${state.toast && html`<p>${state.toast.text}</p>`}</div>
  ${state.dialog && html`<${Dialog} key=${state.dialog.kind} ...${state} />`}`;

restore();
mount(document.body, store, inbox);
store.subscribe(callAttention);
store.subscribe(dropStored);
openFromAddress();
followQueue();
addEventListener("keydown", onKey);
addEventListener("popstate", openFromAddress);
for (const event of ["focus", "blur", "visibilitychange"]) addEventListener(event, () => update());
setInterval(update, 1000); // for the waiting times
