// How every page is drawn: from one state, by Preact. Strings only ever become text, never markup.

import htm from "./htm-3.1.1.js";
import { Component, h, render } from "./preact-11.3.0.js";

export const html = htm.bind(h);

/** A page's one `state`. Change it only through `update`; listeners run before the next key or click. */
export function createStore(state) {
  const listeners = [];
  let isDue = false;
  function update(changes = {}) {
    Object.assign(state, changes);
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      for (const listener of listeners) listener(state);
    });
  }
  return { state, update, subscribe: (listener) => listeners.push(listener) };
}

/** Draw `view(state)` in `root`, now and after every update. */
export function mount(root, store, view) {
  store.subscribe((state) => render(view(state), root));
  store.update();
}

/** Draws `draw(props)` again only when a prop has changed, so that typing does not redraw a long chat. */
export class Memo extends Component {
  shouldComponentUpdate(next) {
    return Object.keys(next).some((name) => next[name] !== this.props[name]);
  }

  render(props) {
    return props.draw(props);
  }
}

export const classes = (...names) => names.filter(Boolean).join(" ");
export const filled = (text, values = {}) => text.replace(/\{(\w+)\}/g, (blank, name) => values[name] ?? blank);

/** As the server counts them: an emoji is one character. */
export const lengthOf = (text) => [...text.trim()].length;

// After the first click of a double click, something else may lie under the pointer.
for (const type of ["mousedown", "click"]) addEventListener(type, ignoreSecondClick, true);

function ignoreSecondClick(event) {
  const control = event.target.closest?.("button, a");
  if (event.detail < 2 || !control || control.closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Enter sends. It does not while it confirms a choice in a Chinese or other input method. */
export function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

/** A ref that keeps the latest message in view, also when a phone's keyboard opens, unless the reader has scrolled up. */
export function stickToBottom(scroller) {
  if (!scroller) return;
  let [stuck, lastTop] = [true, 0];
  const stick = () => stuck && (scroller.scrollTop = scroller.scrollHeight);
  scroller.addEventListener("scroll", () => {
    const atBottom = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    [stuck, lastTop] = [atBottom || (stuck && scroller.scrollTop >= lastTop), scroller.scrollTop];
  });
  scroller.addEventListener("unstick", () => (stuck = false));
  new ResizeObserver(stick).observe(scroller);
  new MutationObserver(stick).observe(scroller, { childList: true, subtree: true });
}

const ICONS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  search: "M16 16l5 5M18 10.5a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0",
  filter: "M4 7h16M7 12h10M10 17h4",
  info: "M12 11v6M12 7.5v.1M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  saved: "M7 4h10v16l-5-4-5 4z",
  send: "M12 19V5M6 11l6-6 6 6",
  chat: "M4 5h16v11H10l-5 4v-4H4z",
  person: "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M5 20c1-6 13-6 14 0",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;
