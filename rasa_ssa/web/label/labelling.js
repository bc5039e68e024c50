// The labelling page's state. A grade opens the next turn at once, and is saved in the background, in order.

import { refusalText } from "./agent-words.js";
import { get, post } from "./desk-api.js";
import { isPassing, pause } from "./http.js";
import { translatedRubric } from "./label-words.js";
import { createStore } from "./ui.js";

const RETRY_MS = 2000;

export const store = createStore({ items: [], position: 0, rubric: null, unsaved: [], problem: null, isLoading: true });
const { state, update } = store;

const current = () => state.items[state.position];
const idOf = ({ sender, key }) => JSON.stringify([sender, key]);
let saving = Promise.resolve();

export async function loadMore() {
  update({ isLoading: true });
  try {
    await saving; // or the server would offer again what has just been labelled
    const skipped = state.items.filter((item) => !item.grade).length;
    const { rubric, turns } = await get("label_turns", { skipped });
    const seen = new Set(state.items.map(idOf));
    const fresh = turns.filter((turn) => !seen.has(idOf(turn))).map((turn) => ({ ...turn, anger: false, request: false }));
    update({ items: [...state.items, ...fresh], rubric: translatedRubric ?? rubric, problem: state.unsaved.length ? state.problem : null });
  } catch (error) {
    update({ problem: refusalText(error) });
  }
  update({ isLoading: false });
}

async function saveAll() {
  while (state.unsaved.length) {
    const [item] = state.unsaved;
    const { sender, key, grade, anger, request, at_random } = item;
    try {
      await post("grade", { sender, key, grade, anger, request, at_random });
      item.isSaved = true;
    } catch (error) {
      if (error.status !== 409) { // a chat that has been erased needs no label
        update({ problem: refusalText(error) });
        if (!isPassing(error)) return;
        await pause(RETRY_MS);
        continue;
      }
    }
    update({ unsaved: state.unsaved.slice(1), problem: null });
  }
}

function save(...items) {
  update({ unsaved: [...state.unsaved, ...items] });
  saving = saving.then(saveAll);
}

export function retry() {
  save();
  if (!current()) loadMore();
}

export function move(step) {
  update({ position: Math.min(Math.max(state.position + step, 0), state.items.length) });
  if (!current() && !state.isLoading) loadMore();
}

/** Change the open turn. One that has a grade is saved again. */
function change(fields) {
  if (!current()) return;
  if (Object.assign(current(), fields).grade) save(current());
  update();
}

export function giveGrade(grade) {
  if (!current()) return;
  change({ grade });
  move(1);
}

export const toggle = (mark) => change({ [mark]: !current()?.[mark] });
