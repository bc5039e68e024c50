// The dialogs. None opens with an action focused, so a stray Enter or space does no harm.

import { chooseLanguage, language, LANGUAGE_NAMES, t } from "./agent-words.js";
import { DESK, get, me } from "./desk-api.js";
import { act, customerName, SOUND_KEY, state, toast, update } from "./inbox.js";
import { keep } from "./storage.js";
import { html, Icon } from "./ui.js";
import { addToDraft, draftOf, forget, modeOf, takeStep } from "./writing.js";

export const openDialog = (kind, details = {}) => update({ dialog: { kind, sender: state.target?.sender, ...details } });
const change = (details) => state.dialog && update({ dialog: { ...state.dialog, ...details } });
const close = () => document.querySelector("dialog")?.close();
const showModal = (node) => queueMicrotask(() => node?.showModal());
const submitted = (handle) => (event) => {
  event.preventDefault();
  handle();
};

export async function openSavedReplies() {
  if (!state.target?.sender) return;
  openDialog("saved", { filter: "" });
  showSaved(await get("saved_replies").catch(() => null));
}

function showSaved(answer) {
  if (answer) update({ savedReplies: answer.replies });
  return answer;
}

export function Dialog({ dialog, ...rest }) {
  const [title, Body] = DIALOGS[dialog.kind];
  const heading = t(title, { name: customerName(dialog.sender ?? "") });
  return html`
    <dialog class="card" aria-label=${heading} ref=${showModal} onClose=${() => update({ dialog: null })}>
      <header><h2>${heading}</h2><button class="button quiet" aria-label=${t("close")} onClick=${close}><${Icon} name="close" /></button></header>
      <${Body} ...${rest} ...${dialog} />
    </dialog>`;
}

const Keys = ({ shortcuts }) => html`
  <dl>
    ${shortcuts.map(([keys, name]) => html`<dt><kbd>Alt ${keys}</kbd></dt><dd>${t(name)}</dd>`)}
    <dt><kbd>Esc</kbd></dt><dd>${t("key.leave")}</dd>
  </dl>
  <p class="muted small">${t("keysNote")}</p>`;

function Account({ hasSound, drafts, outbox, name = me.display_name ?? "" }) {
  async function rename() {
    if (!(await act("display_name", { name }))) return;
    me.display_name = name.trim() || null;
    toast(t("saved"));
    close();
  }
  function setSound({ target }) {
    keep(SOUND_KEY, target.checked);
    update({ hasSound: target.checked });
  }
  async function signOut() {
    if (!(await act("sign_out"))) return;
    forget();
    location.replace(new URL("login?why=out", DESK));
  }
  return html`
    <p class="muted">${t("signedInAs", { name: me.name })}</p>
    <form class="inline" onSubmit=${submitted(rename)}>
      <label>${t("displayName")}<input placeholder=${me.name} value=${name} onInput=${({ target }) => change({ name: target.value })} /></label>
      <button class="button">${t("save")}</button>
    </form>
    <label>
      ${t("language")}
      <select value=${language} onChange=${({ target }) => chooseLanguage(target.value)}>
        ${Object.entries(LANGUAGE_NAMES).map(([code, text]) => html`<option value=${code}>${text}</option>`)}
      </select>
    </label>
    <label class="check"><input type="checkbox" checked=${hasSound} onChange=${setSound} />${t("sound")}</label>
    ${window.Notification?.permission === "default" && html`<button class="button" onClick=${() => Notification.requestPermission()}>${t("notify")}</button>`}
    ${(Object.values(drafts).some(Boolean) || outbox.some((one) => !one.isStored)) && html`<p class="problem">${t("signOutDrafts")}</p>`}
    <button class="button" onClick=${signOut}>${t("signOut")}</button>`;
}

function Pass({ queue }) {
  const colleagues = queue.online.filter((name) => name !== me.name);
  function pass(to) {
    close();
    takeStep("pass", { to });
  }
  if (!colleagues.length) return html`<p class="muted">${t("nobodyElse")}</p>`;
  return colleagues.map((name) => html`<button key=${name} class="button choice" onClick=${() => pass(name)}><${Icon} name="person" />${name}</button>`);
}

function SavedReplies({ savedReplies, sender, filter, deleted }) {
  const found = savedReplies.filter(({ text }) => text.toLowerCase().includes(filter.trim().toLowerCase()));
  const draft = draftOf(sender).trim();
  function insert(reply) {
    close();
    addToDraft(sender, modeOf(sender), reply.text);
  }
  async function remove({ id, text }) {
    if (showSaved(await act("delete_reply", { id }))) change({ deleted: text });
  }
  async function save(text) {
    if (showSaved(await act("save_reply", { text }))) change({ deleted: null });
  }
  const row = (reply) => html`
    <li key=${reply.id}>
      <button class="text" dir="auto" onClick=${() => insert(reply)}>${reply.text}</button>
      <button class="button quiet" aria-label=${t("deleteReply")} title=${t("deleteReply")} onClick=${() => remove(reply)}>
        <${Icon} name="close" />
      </button>
    </li>`;
  return html`
    <form onSubmit=${submitted(() => found.length && insert(found[0]))}>
      <input autofocus aria-label=${t("findReply")} placeholder=${t("findReply")} value=${filter} onInput=${({ target }) => change({ filter: target.value })} />
    </form>
    ${savedReplies.length ? html`<ul class="saved">${found.map(row)}</ul>` : html`<p class="muted">${t("noSavedReplies")}</p>`}
    ${deleted && html`<p class="muted" role="status">${t("replyDeleted")} <button class="link" onClick=${() => save(deleted)}>${t("undo")}</button></p>`}
    <button class="button" disabled=${!draft} onClick=${() => save(draft)}>${t("saveDraft")}</button>`;
}

function Bulk({ days = "30" }) {
  async function closeFollowUps(which) {
    close();
    const answer = await act("close_follow_ups", which);
    if (answer) toast(t("closedCount", { count: answer.closed }));
  }
  return html`
    <p class="muted">${t("closeOldNote")}</p>
    <form class="inline" onSubmit=${submitted(() => closeFollowUps({ days: Number(days) }))}>
      <label>${t("idleDays")}<input type="number" min="0" required value=${days} onInput=${({ target }) => change({ days: target.value })} /></label>
      <button class="button primary">${t("closeIdle")}</button>
    </form>
    <button class="button" onClick=${() => closeFollowUps({ crowded: true })}>${t("closeCrowded")}</button>`;
}

function Erase({ sender, isBusy }) {
  async function erase() {
    change({ isBusy: true });
    const answer = await act("erase", { sender });
    if (!answer) return close();
    forget(sender);
    openDialog("erased", answer);
  }
  return html`<p>${t("eraseNote")}</p><button class="button danger" disabled=${isBusy} onClick=${erase}>${t("eraseNow")}</button>`;
}

const DIALOGS = {
  keys: ["keys", Keys],
  account: ["account", Account],
  pass: ["passTitle", Pass],
  saved: ["savedReplies", SavedReplies],
  bulk: ["closeOldTitle", Bulk],
  erase: ["eraseTitle", Erase],
  erased: ["erased", ({ summary }) => html`<p class="summary">${summary}</p>`],
};
