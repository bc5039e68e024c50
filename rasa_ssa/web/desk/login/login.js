// The sign-in page. It says why it is shown, and asks before a link changes the account.

import { chooseLanguage, language, LANGUAGE_NAMES, refusalText, t } from "./agent-words.js";
import { request, takeLinkToken } from "./http.js";
import { createStore, html, mount } from "./ui.js";

const store = createStore({ problem: null, choice: null });

// The address may name a case, as an alert's link does.
const enter = () => location.replace(`./${location.hash}`);

async function signIn(body) {
  try {
    await request("session", { body });
    enter();
  } catch (error) {
    store.update({ problem: refusalText(error), choice: null });
  }
}

async function followLink() {
  const link = takeLinkToken();
  if (!link) return;
  try {
    const { name, csrf } = await request("api/me");
    const { name: owner } = await request("api/link_owner", { body: { link }, headers: { "X-CSRF-Token": csrf } });
    if (owner === name) signIn({ link });
    else store.update({ choice: { name, owner, link } });
  } catch {
    signIn({ link });
  }
}

function why() {
  const given = new URLSearchParams(location.search).get("why");
  if (given === "ended" || given === "out") return given;
  return /^#(case|chat)\//.test(location.hash) ? "case" : "first";
}

function onSubmit(event) {
  event.preventDefault();
  signIn(Object.fromEntries(new FormData(event.target)));
}

const Choice = ({ name, owner, link }) => html`
  <p role="alert">${t(owner ? "othersLink" : "spentLink", { name, owner })}</p>
  ${owner && html`<button type="button" class="button primary" onClick=${() => signIn({ link })}>${t("switchTo", { name: owner })}</button>`}
  <button type="button" class="button" onClick=${enter}>${t("stayAs", { name })}</button>`;

const Password = ({ problem }) => html`
  <p class="muted">${t(`why.${why()}`)}</p>
  <label>${t("name")}<input name="name" autocomplete="username" autocapitalize="none" required autofocus /></label>
  <label>${t("password")}<input name="password" type="password" autocomplete="current-password" required /></label>
  ${problem && html`<p class="problem" role="alert">${problem}</p>`}
  <button class="button primary">${t("signIn")}</button>
  <p class="muted small">${t("noAccount")} <code>rasa-ssa desk add-agent</code></p>`;

const page = ({ problem, choice }) => html`
  <form class="card" onSubmit=${onSubmit}>
    <h1 class="brand"><img src="static/icon.svg" alt="" />${t("desk")}</h1>
    ${choice ? html`<${Choice} ...${choice} />` : html`<${Password} problem=${problem} />`}
    ${Object.entries(LANGUAGE_NAMES).map(([code, name]) =>
      code !== language && html`<button type="button" class="link small" lang=${code} onClick=${() => chooseLanguage(code)}>${name}</button>`)}
  </form>`;

document.documentElement.lang = language;
document.title = `${t("signIn")} · ${t("desk")}`;
mount(document.body, store, page);
addEventListener("hashchange", followLink);
followLink();
