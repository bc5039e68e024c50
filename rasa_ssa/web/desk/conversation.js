// The open chat: follows it, and offers the steps that its state allows.

import { showComposer, write } from "./composer.js";
import { act, follow, me, toast } from "./desk-api.js";
import { OUTCOMES } from "./desk-words.js";
import { byId, make, showList, withButtonTitles } from "./dom.js";
import { showInsights } from "./insights.js";
import { showTranscript } from "./transcript.js";

const STEP_NAMES = { claim: "Claim", take_over: "Take over", release: "Release", hand_back: "Hand back", resolve: "Resolve" };

let following, current, replyWhenMine;

/** Follow the chat that the address names: #case/12 or #chat/<sender id>. */
export function openFromAddress() {
  const [, kind, name] = location.hash.match(/^#(case|chat)\/(.+)$/) ?? [];
  following?.abort();
  following = new AbortController();
  [current, replyWhenMine] = [null, false];
  setOpen(false);
  byId("transcript").replaceChildren();
  if (!kind) return;
  follow("chat", kind === "case" ? { case: name } : { sender: decodeURIComponent(name) }, {
    signal: following.signal,
    show: (chat) => show({ ...chat, messages: withButtonTitles(chat.messages) }, kind === "case" && Number(name)),
    onMissing: (error) => {
      toast(error.message);
      location.hash = "";
    },
  });
}

/** Take the first of these steps that the open chat allows. */
export async function takeStep(...wanted) {
  const step = wanted.find((name) => current?.steps.includes(name));
  if (!step) return;
  replyWhenMine = step === "claim" || step === "take_over";
  if (!(await act(step, { sender: current.sender }))) replyWhenMine = false;
}

function setOpen(isOpen) {
  byId("layout").className = isOpen ? "open" : "";
  byId("conversation").hidden = byId("insights").hidden = !isOpen;
  byId("nothing-open").hidden = Boolean(location.hash.slice(1));
}

function show(chat, caseId) {
  const openCase = chat.cases.find((one) => one.state !== "closed");
  const shownCase = openCase ?? chat.cases.find((one) => one.id === caseId);
  const isMine = openCase?.state === "claimed" && openCase.agent === me.name;
  if (!current) setOpen(true);
  current = { sender: chat.sender, steps: stepsFor(chat, openCase, isMine) };
  showList(byId("case-header"), [{ ...current, id: shownCase?.id, badge: badgeFor(shownCase, isMine) }], drawHeader);
  showComposer(chat.sender, isMine);
  showTranscript(chat);
  showInsights(chat, shownCase);
  if (isMine && replyWhenMine) {
    replyWhenMine = false;
    write("reply");
  }
}

function stepsFor(chat, openCase, isMine) {
  const state = openCase?.state;
  const allowed = {
    claim: chat.reachable && (state === "waiting" || state === "follow_up"),
    take_over: chat.reachable && me.supervisor && !isMine && (!state || state === "claimed"),
    release: isMine,
    hand_back: isMine,
    resolve: isMine || state === "follow_up",
  };
  return Object.keys(allowed).filter((step) => allowed[step]);
}

function badgeFor(shownCase, isMine) {
  const badges = {
    waiting: ["warning", "Waiting"],
    claimed: ["accent", isMine ? "Yours" : `With ${shownCase?.agent}`],
    follow_up: ["warning", "Follow up"],
    external: ["accent", "In Chatwoot"],
    closed: ["positive", OUTCOMES[shownCase?.outcome]],
  };
  return badges[shownCase?.state] ?? ["", "With the bot"];
}

function drawHeader({ id, badge: [tone, label], steps }) {
  const main = ["claim", "resolve", "take_over"].find((step) => steps.includes(step));
  const button = (step) =>
    make(`button.button.${step === main ? "primary" : ""}`, { onclick: () => takeStep(step) }, STEP_NAMES[step]);
  return make("div.heading", {},
    make("a.button.quiet.small-screen", { href: "#", "aria-label": "Back to the queue" }, "←"),
    make("h1", {}, id ? `Case ${id}` : "Live chat"),
    make(`span.pill.${tone}`, {}, label),
    make("button.button.quiet.small-screen.details", { onclick: () => byId("layout").classList.toggle("details") }, "Insights"),
    make("div.steps", {}, steps.map(button)),
  );
}
