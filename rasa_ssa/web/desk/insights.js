// Beside the transcript: why the chat is here, how it has gone, and what weighed most.

import { act } from "./desk-api.js";
import { channelName } from "./desk-words.js";
import { byId, make, percent, showList } from "./dom.js";
import { bar, satisfaction, scoredTurns } from "./scores.js";
import { pointOut } from "./transcript.js";

const WEIGHTY_TURNS = 3;

export function showInsights(chat, shownCase) {
  const turns = scoredTurns(chat.messages);
  const byKey = new Map(chat.messages.map((message) => [message.key, message]));
  const weighty = turns
    .filter((turn) => turn.weight >= 0.005)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, WEIGHTY_TURNS)
    .map((turn) => ({ ...turn, cause: byKey.get(turn.clue) }));
  const details = {
    Channel: channelName(chat.channel),
    Rating: chat.rating ? `${chat.rating} out of 5` : "Not rated",
    Cases: String(chat.cases.length),
    "Sender id": chat.sender,
  };
  const sections = [
    shownCase && ["Why it is here", shownCase],
    turns.length && ["Satisfaction", turns],
    weighty.length && ["Turns that weighed most", weighty],
    ["Details", details],
  ];
  showList(byId("insights"), sections.filter(Boolean), ([title, data]) =>
    make("section", {}, make("h2", {}, title), DRAW[title](data)),
  );
}

const DRAW = {
  "Why it is here": drawReason,
  Satisfaction: satisfaction,
  "Turns that weighed most": (turns) => turns.map(drawWeightyTurn),
  Details: (details) =>
    make("dl", {}, Object.entries(details).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
};

function drawReason({ id, sender, explanation, trigger, false_alarm: checked }) {
  const onchange = async ({ target }) => {
    if (!(await act("false_alarm", { sender, case: id, value: target.checked }))) target.checked = checked;
  };
  const box = make("input", { type: "checkbox", checked, onchange, "data-focus": "false-alarm" });
  return [
    make("p", {}, explanation),
    trigger && make("label", {}, box, "False alarm"),
  ];
}

function drawWeightyTurn({ key, text, weight, sentiment, cause }) {
  const onclick = () => {
    byId("layout").classList.remove("details");
    pointOut(key, cause?.key);
  };
  return make("button.weighty", { onclick, "data-focus": key },
    make("span.clipped", { dir: "auto" }, text),
    make("strong", {}, percent(weight)),
    bar(weight, sentiment),
    cause && make("small.clipped", {}, `After ${cause.author ?? "the bot"}: “${cause.text}”`),
  );
}
