// Draws a customer's chat.

import { endChat, isTooLong, leaveQueue, post, rate, say, sendDraft, setDraft, startAnew, store, transcriptOf } from "./chat-session.js";
import { clockTime, Content, underDates, withButtonTitles } from "./messages.js";
import { classes, filled, html, Icon, lengthOf, Memo, stickToBottom, submitOnEnter } from "./ui.js";

export function Chat({ state }) {
  const { page, messages, unstored, unsent, status } = state;
  if (!page) return null;
  return html`
    <${Header} ...${state} />
    <${Memo} draw=${Log} key=${state.token} ...${{ words: page.words, messages, unstored, unsent, owner: status.owner }} />
    <${Banners} ...${state} />
    <${Entry} ...${state} />`;
}

function Header({ page: { words, title }, status: { owner, agent, ended }, messages, isBusy }) {
  const name = owner === "agent" ? agent : title;
  return html`
    <header class="identity">
      <span class=${`avatar ${owner}`} aria-hidden="true">${[...name][0]}</span>
      <div class="who"><strong class="clipped">${name}</strong><span class="muted clipped">${words[`${owner}Status`]}</span></div>
      ${messages.length > 0 && !ended && html`<button class="button quiet" disabled=${isBusy} onClick=${endChat}>${words.end}</button>`}
    </header>`;
}

function Log({ words, owner, ...lists }) {
  const transcript = withButtonTitles(transcriptOf(lists));
  const unanswered = transcript.slice(transcript.findLastIndex((message) => message.role === "customer") + 1);
  const draw = (message) =>
    html`<${Message} key=${message.key} ...${{ message, words }} offersChoices=${owner === "bot" && unanswered.includes(message)} />`;
  return html`
    <ol class="log" role="log" tabindex="0" ref=${stickToBottom}>
      ${transcript.length ? underDates(transcript, draw) : html`<li class="welcome"><${Icon} name="chat" />${words.welcome}</li>`}
    </ol>`;
}

function Message({ message, words, offersChoices }) {
  const { role, text, author, at, buttons, progress } = message;
  if (role === "notice") return html`<li class="message notice" dir="auto">${text}</li>`;
  if (role === "customer") {
    return html`
      <li class=${classes("message outgoing", words[progress] && "unsent")}>
        <div class="bubble" dir="auto">${text}</div>
        ${words[progress] && html`
          <span class="meta">
            ${words[progress]}
            ${progress === "refused" && html`<button class="link" onClick=${() => post(message)}>${words.retry}</button>`}
          </span>`}
      </li>`;
  }
  const choice = ({ title, payload }) => html`<button class="button" onClick=${() => say(payload)}>${title}</button>`;
  return html`
    <li class=${`message ${role}`}>
      <span class="meta"><strong>${author ?? words.bot}</strong>${clockTime(at)}</span>
      <div class="bubble" dir="auto"><${Content} message=${message} attachmentName=${words.attachment} showsImages /></div>
      ${offersChoices && buttons && html`<div class="choices">${buttons.map(choice)}</div>`}
    </li>`;
}

function Banners({ page: { words }, status, online, isBusy, justRated, isConfirming }) {
  const button = (text, onClick) => html`<button class="button" key=${text} disabled=${isBusy} onClick=${onClick}>${text}</button>`;
  const confirm = (isConfirming) => () => store.update({ isConfirming });
  const star = (count) =>
    html`<button aria-label=${filled(words.stars, { count })} disabled=${isBusy} onClick=${() => rate(count)}>★</button>`;
  return html`
    <div class="banners" role="status">
      ${!online && html`<div class="banner">${words.offline}</div>`}
      ${status.owner === "queue" && html`<div class="banner">${words.waiting}${button(words.back, leaveQueue)}</div>`}
      ${status.reply_due && !isConfirming && html`<div class="banner">${words.flagged}</div>`}
      ${status.rating_due && !justRated && html`<div class="banner rating">${words.rate}<div class="stars">${[1, 2, 3, 4, 5].map(star)}</div></div>`}
      ${justRated && html`<div class="banner rating">${words.thanks}</div>`}
      ${status.ended && (isConfirming
        ? html`<div class="banner">${words.confirmEnd}<div>${button(words.restart, startAnew)} ${button(words.cancel, confirm(false))}</div></div>`
        : html`<div class="restart">${button(words.restart, status.reply_due ? confirm(true) : startAnew)}</div>`)}
    </div>`;
}

function Entry({ page, draft }) {
  const { words, max_message_characters: limit } = page;
  const tooLong = isTooLong({ page, draft });
  function submit(event) {
    event.preventDefault();
    sendDraft();
    const log = document.querySelector(".log");
    log.scrollTop = log.scrollHeight;
  }
  return html`
    <form onSubmit=${submit}>
      ${tooLong && html`<p class="problem" role="alert">${filled(words.tooLong, { count: lengthOf(draft), limit })}</p>`}
      <div class="entry">
        <textarea rows="1" dir=${draft ? "auto" : null} placeholder=${words.placeholder} aria-label=${words.placeholder} value=${draft}
          onInput=${({ target }) => setDraft(target.value)} onKeyDown=${submitOnEnter} />
        <button class="button primary round" aria-label=${words.send} title=${words.send} disabled=${tooLong}><${Icon} name="send" /></button>
      </div>
    </form>`;
}
