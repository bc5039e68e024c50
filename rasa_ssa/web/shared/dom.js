// Building the report's page. Strings only ever become text nodes, so nobody's words can become markup.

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

export const percent = (share) => `${Math.round(share * 100)}%`;
