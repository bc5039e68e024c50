// The lists of cases, and the search above them.

import { duration, explanationOf, nameOf, t } from "./agent-words.js";
import { me } from "./desk-api.js";
import { openDialog } from "./dialogs.js";
import { followQueue, linkTo, open } from "./following.js";
import { customerName, isMine, NO_SEARCH, now, state, unreadIn } from "./inbox.js";
import { formatted } from "./messages.js";
import { isSearching, search, toggleFilters } from "./searching.js";
import { classes, html, Icon } from "./ui.js";
import { focusBox, hasUnsent } from "./writing.js";

const HUES = 6;
const LISTS = ["mine", "waiting", "at_risk", "follow_up", "claimed", "closed"];

export function Avatar({ sender }) {
  const hue = [...sender].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % HUES;
  const letters = [...sender.replace(/^ssa-\w+-/, "").toUpperCase()].slice(0, 2).join("");
  return html`<span class=${`avatar hue-${hue}`} aria-hidden="true">${letters}</span>`;
}

/** A link to a chat, which opens it before the next key is handled. */
export function ChatLink({ to, children, ...attributes }) {
  function onClick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(to);
    if (matchMedia("(pointer: fine)").matches) focusBox();
  }
  return html`<a href=${linkTo(to)} onClick=${onClick} ...${attributes}>${children}</a>`;
}

/** The tone and the name of a case's state. */
export function stateOf(one) {
  if (!one) return ["", t("state.bot")];
  if (one.state === "closed") return [one.outcome === "left" ? "" : "positive", nameOf("outcome", one.outcome)];
  const tone = one.state === "waiting" || one.state === "follow_up" ? "warning" : "accent";
  return [tone, t(isMine(one) ? "state.mine" : `state.${one.state}`, { agent: one.agent })];
}

/** In a claimed chat: who is waiting for whom, and for how long. */
export function Turn({ row }) {
  const { unanswered_since: since, replied_at: replied, agent } = row;
  if (!since) return html`<span class="turn">${t("waitsForCustomer", { time: duration(now() - replied) })}</span>`;
  return html`<span class="turn due">${t(isMine(row) ? "waitsForYou" : "waitsForAgent", { agent, time: duration(now() - since) })}</span>`;
}

export function Queue({ queue, pages, search: wanted, showsFilters, reasons }) {
  return html`
    <nav id="queue" aria-label=${t("queue")}>
      <${SearchBox} ...${{ wanted, showsFilters, reasons }} />
      <div class="lists">
        ${isSearching(wanted) ? html`<${Results} ...${wanted} />` : queue && LISTS.map((name) => html`<${List} key=${name} ...${{ name, queue, pages }} />`)}
      </div>
    </nav>`;
}

function List({ name, queue, pages }) {
  const rows = name === "claimed" ? queue.claimed.filter((row) => !isMine(row)) : queue[name];
  const [page, hasMore] = [pages[name] ?? 0, queue.more.includes(name)];
  if (!rows.length && !page && !hasMore && name !== "waiting") return null;
  const counts = { ...queue.counts, mine: rows.length, claimed: queue.counts.claimed - queue.mine.length };
  return html`
    <section data-list=${name}>
      <h2>
        ${t(`list.${name}`)}<span class="count">${counts[name]}</span>
        ${name === "follow_up" && me.supervisor && html`<button class="link" onClick=${() => openDialog("bulk")}>${t("closeOld")}</button>`}
      </h2>
      ${rows.map((row) => html`<${CaseRow} key=${row.id ?? row.sender} row=${row} />`)}
      ${!rows.length && !page && name === "waiting" && html`<p class="muted">${t("nobodyWaiting")}</p>`}
      <${Pager} ...${{ page, hasMore }} turnTo=${(number) => followQueue({ ...pages, [name]: number })} />
    </section>`;
}

function Pager({ page, hasMore, turnTo }) {
  return (page > 0 || hasMore) && html`
    <div class="pager" data-repeats>
      <button class="button quiet" aria-label=${t("previousPage")} disabled=${!page} onClick=${() => turnTo(page - 1)}><${Icon} name="back" /></button>
      ${t("pageNumber", { number: page + 1 })}
      <button class="button quiet" aria-label=${t("nextPage")} disabled=${!hasMore} onClick=${() => turnTo(page + 1)}><${Icon} name="next" /></button>
    </div>`;
}

function CaseRow({ row }) {
  const { id, state: stage, outcome, rating } = row;
  const pill = (tone, key) => html`<span class=${`pill ${tone}`}>${t(key)}</span>`;
  const facts = id
    ? [`#${id}`, nameOf("reason", row.reason), outcome && nameOf("outcome", outcome), rating && `★ ${rating}`]
    : [t("state.bot"), nameOf("channel", row.channel)];
  return html`
    <${Row} to=${row} preview=${row.preview ?? explanationOf(row)} unread=${unreadIn(row)} time=${stage !== "claimed" && duration(now() - row.since)}>
      ${row.urgent && stage !== "closed" && pill("negative", "urgent")}
      ${stage === "follow_up" && row.customer_left && pill("", "customerLeft")}
      ${stage === "follow_up" && !row.unanswered_since && pill("positive", "answered")}
      ${row.crowded && stage !== "closed" && pill("", "crowded")}
      ${stage === "claimed" ? html`<${Turn} row=${row} />` : html`<span class="clipped">${facts.filter(Boolean).join(" · ")}</span>`}
    <//>`;
}

function Row({ to, preview, time, unread, children }) {
  const { target } = state;
  const isOpen = target?.caseId ? target.caseId === to.id : target?.sender === to.sender && to.state !== "closed";
  return html`
    <${ChatLink} to=${to} class=${classes("row", unread && "unread")} aria-current=${String(isOpen)}>
      <${Avatar} sender=${to.sender} />
      <span class="top">
        <strong class="clipped">${customerName(to.sender)}</strong>
        ${hasUnsent(to.sender) && !isOpen && html`<span class="draft">${t("draft")}</span>`}
        ${unread > 0 && html`<span class="badge" aria-label=${t("unread", { count: unread })}>${unread}</span>`}
        ${time && html`<time>${time}</time>`}
      </span>
      <span class="preview clipped" dir="auto">${preview}</span>
      <small>${children}</small>
    <//>`;
}

function SearchBox({ wanted, showsFilters, reasons }) {
  const set = (name) => ({ target }) => search({ [name]: target.value });
  const day = (name) => html`<label>${t(name)}<input type="date" max="9999-12-31" value=${wanted[name]} onInput=${set(name)} /></label>`;
  return html`
    <form role="search" onSubmit=${(event) => event.preventDefault()}>
      <div class="find">
        <${Icon} name="search" />
        <input type="search" aria-label=${t("search")} placeholder=${t("searchHint")} value=${wanted.q} onInput=${set("q")} />
        <button type="button" class="button quiet" aria-label=${t("filters")} title=${t("filters")} aria-expanded=${String(showsFilters)} onClick=${toggleFilters}>
          <${Icon} name="filter" />
        </button>
      </div>
      ${showsFilters && html`
        <div class="filters">
          <select aria-label=${t("reason")} value=${wanted.reason} onChange=${set("reason")}>
            <option value="">${t("anyReason")}</option>
            ${reasons.map((reason) => html`<option value=${reason}>${nameOf("reason", reason)}</option>`)}
          </select>
          ${day("from")}${day("to")}
        </div>`}
    </form>`;
}

function Results({ q, reason, result, cursors }) {
  const turnTo = (page) => search({ cursors: page > cursors.length ? [...cursors, result.next] : cursors.slice(0, page), result: null });
  function found({ sender, key, preview, last_at: at, channel, case: one }) {
    const namesCase = one && (reason || q.replace("#", "").trim() === String(one.id));
    const facts = one ? [`#${one.id}`, nameOf("reason", one.reason), stateOf(one)[1]] : [nameOf("channel", channel)];
    return html`
      <${Row} key=${sender} to=${{ sender, key, id: namesCase ? one.id : undefined }} preview=${preview} time=${formatted(at, { dateStyle: "medium" })}>
        <span class="clipped">${facts.join(" · ")}</span>
      <//>`;
  }
  return html`
    <section data-list="results">
      <h2>${t("results")}<button class="link" onClick=${() => search(NO_SEARCH)}>${t("clearSearch")}</button></h2>
      ${result?.incomplete && html`<p class="muted">${t("stillIndexing")}</p>`}
      ${result?.chats.length ? result.chats.map(found) : html`<p class="muted">${t(result ? "noResults" : "searching")}</p>`}
      ${result && html`<${Pager} page=${cursors.length} hasMore=${Boolean(result.next)} turnTo=${turnTo} />`}
    </section>`;
}
