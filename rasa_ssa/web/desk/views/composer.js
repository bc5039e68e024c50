// Where an agent writes a reply or a private note. The box is never disabled, so it never loses a key.

import { t } from "./agent-words.js";
import { me } from "./desk-api.js";
import { openSavedReplies } from "./dialogs.js";
import { customerName, replyObstacle, state } from "./inbox.js";
import { html, Icon, lengthOf, submitOnEnter } from "./ui.js";
import { draftOf, isTooLong, modeOf, send, setDraft, write } from "./writing.js";

export function Composer({ sender }) {
  const [mode, draft] = [modeOf(sender), draftOf(sender)];
  const obstacle = mode === "reply" && replyObstacle();
  const tooLong = isTooLong(draft) && t("tooLong", { count: lengthOf(draft), limit: me.max_message_characters });
  function onSubmit(event) {
    event.preventDefault();
    send(sender, mode);
    write(mode);
    const transcript = document.getElementById("transcript");
    transcript?.scrollTo(0, transcript.scrollHeight);
  }
  const modeButton = (name) =>
    html`<button type="button" aria-pressed=${String(name === mode)} onClick=${() => write(name)}>${t(`mode.${name}`)}</button>`;
  // The key gives each draft a box of its own, so that Undo cannot bring in another customer's words.
  return html`
    <form id="composer" data-mode=${mode} onSubmit=${onSubmit}>
      <div role="status">
        ${tooLong && html`<p class="problem">${tooLong}</p>`}
        ${obstacle && state.chat && html`<p class="obstacle">${obstacle} ${draft && t("draftKept")}</p>`}
      </div>
      <div class="box">
        <textarea key=${`${mode}:${sender}`} rows="2" dir="auto" aria-label=${t("message")} value=${draft}
          placeholder=${mode === "note" ? t("noteHint") : t("replyTo", { name: customerName(sender) })}
          onInput=${({ target }) => setDraft(sender, mode, target.value)} onKeyDown=${submitOnEnter} />
        <div class="tools">
          <div class="modes" role="group" aria-label=${t("writeA")}>${modeButton("reply")}${modeButton("note")}</div>
          <button type="button" class="button quiet" aria-label=${t("savedReplies")} title=${t("savedReplies")} onClick=${openSavedReplies}>
            <${Icon} name="saved" /><span class="wide">${t("savedReplies")}</span>
          </button>
          <button class="button primary" disabled=${Boolean(obstacle || tooLong)}>${t(mode === "note" ? "addNote" : "send")}</button>
        </div>
      </div>
    </form>`;
}
