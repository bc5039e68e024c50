// Building the page. Strings only ever become text nodes, so nobody's words can become markup.

const SVG_TAGS = new Set(["svg", "path", "circle", "line", "text"]);

export const byId = (id) => document.getElementById(id);

/** `make("a.button", {href, onclick}, "text", child)`. Null and false attributes and children are skipped. */
export function make(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

const drawnFrom = new WeakMap();

/** Show `items`, rebuilding only those that changed, so that focus and selections survive an update. */
export function showList(parent, items, build) {
  const existing = new Map([...parent.children].map((node) => [drawnFrom.get(node), node]));
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.focus;
  const nodes = items.map((item) => {
    const source = JSON.stringify(item);
    const node = existing.get(source) ?? build(item);
    existing.delete(source);
    drawnFrom.set(node, source);
    return node;
  });
  const kept = new Set(nodes);
  for (const node of [...parent.children]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
  if (focused) parent.querySelector(`[data-focus="${CSS.escape(focused)}"]`)?.focus();
}

/** Keep the latest message in view, also when a phone's keyboard opens, unless the reader has scrolled up. */
export function stickToBottom(scroller) {
  let [stuck, lastTop] = [true, 0];
  const stick = () => {
    stuck ||= !scroller.children.length;
    if (stuck) scroller.scrollTop = scroller.scrollHeight;
  };
  scroller.addEventListener("scroll", () => {
    const atBottom = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    [stuck, lastTop] = [atBottom || (stuck && scroller.scrollTop >= lastTop), scroller.scrollTop];
  });
  new ResizeObserver(stick).observe(scroller);
  new MutationObserver(stick).observe(scroller, { childList: true });
}

/** Enter sends. It does not while it confirms a choice in a Chinese or other input method. */
export function submitOnEnter(textarea) {
  textarea.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    textarea.form.requestSubmit();
  });
}

export const percent = (share) => `${Math.round(share * 100)}%`;

export const clockTime = (seconds) =>
  new Date(seconds * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });

/** The messages, with each button's payload shown as the title that the customer pressed. */
export function withButtonTitles(messages) {
  const titles = new Map();
  return messages.map((message) => {
    for (const { payload, title } of message.buttons ?? []) titles.set(payload, title);
    const title = message.role === "customer" && titles.get(message.text);
    return title ? { ...message, text: title } : message;
  });
}
