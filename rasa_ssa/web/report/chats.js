// The worst chats, each with the weight of its turns and the replies that set those turns off.

import { reasonName } from "./desk-words.js";
import { make, percent } from "./dom.js";
import { chatLink, counted, firstFew, message, nothing, panel, say, styled, worded } from "./parts.js";

const CHATS_AT_FIRST = 5;

export function worstPanel(chats, linkTo) {
  const note = say`Weight is a message's share of the chat's verdict. Its clue, where it has one, is the reply that most
    likely set the customer off.`;
  const rows = chats.length ? firstFew(chats.map((chat) => chatRow(chat, linkTo)), CHATS_AT_FIRST) : [nothing(worded("No chat is predicted unsatisfied."))];
  return panel("full.worst", worded("The worst chats"), note, make("div", {}, rows));
}

function chatRow(chat, linkTo) {
  const heaviest = chat.turns.reduce((most, turn) => (turn.weight > most.weight ? turn : most));
  const facts = [chat.id, chat.started, counted(chat.length, "turn"), chat.rated && `rated ${chat.rated}`];
  const strip = chat.turns.filter((turn) => turn.weight != null).map((turn) =>
    styled(make(`i.${turn.sentiment ?? "neutral"}`), { share: turn.weight / (heaviest.weight || 1) }),
  );
  const summary = make("summary", {},
    make("span.subject", {}, make("strong", { dir: "auto" }, heaviest.text), make("span.muted", {}, facts.filter(Boolean).join(" · "))),
    make("span.strip", { title: worded("The weight and sentiment of each customer message") }, strip),
    make("span.pill.negative", {}, say`${percent(chat.unsatisfied)} unsatisfied`),
  );
  const cut = chat.turns.length < chat.length && say`Turns ${chat.turns[0].number} to ${chat.turns.at(-1).number} of ${chat.length}.`;
  return make("details.entry-row", {}, summary, make("div.opened", {}, chatLink(linkTo, chat.id), cut && make("p.muted", {}, cut), transcript(chat, heaviest)));
}

function transcript(chat, heaviest) {
  const nodes = new Map();
  function pointAt(clue) {
    for (const [number, node] of nodes) node.classList.toggle("clue", number === clue);
  }
  for (const turn of chat.turns) {
    const onclick = () => {
      pointAt(turn.clue);
      nodes.get(turn.clue)?.scrollIntoView({ block: "nearest" });
    };
    const node = message(turn.role, turn.text,
      make("span", {}, `#${turn.number}${turn.role === "agent" ? " agent" : ""}`),
      turn.name && make("code", {}, turn.name),
      turn.sentiment && make(`span.pill.${turn.sentiment}`, {}, worded(turn.sentiment)),
      turn.weight != null && styled(make("span.weight", {}, say`weight ${percent(turn.weight)}`), { share: turn.weight }),
      turn.clue && make("button.link", { onclick }, say`clue #${turn.clue} (${percent(turn.clue_weight)})`),
      turn.recorded && make("span.pill.warning", {}, say`Recorded: ${worded(reasonName(turn.recorded))}`),
      !turn.recorded && turn.replayed && make("span.pill.warning", {}, say`Would escalate: ${worded(reasonName(turn.replayed))}`),
    );
    if (turn.sentiment) node.classList.add(turn.sentiment);
    nodes.set(turn.number, node);
  }
  pointAt(heaviest.clue);
  return make("ol.talk", {}, [...nodes.values()]);
}
