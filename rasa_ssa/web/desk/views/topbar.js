// The bar at the top of the agents' pages.

import { t } from "./agent-words.js";
import { DESK } from "./desk-api.js";
import { html } from "./ui.js";

const PAGES = { inbox: "./", report: "report/", label: "label/" };

/** `page` names the current one, and the children go on the right. */
export function TopBar({ page, children }) {
  // From the inbox the others open in a tab of their own: an agent whose inbox is closed counts as gone.
  const link = ([name, path]) => html`
    <a data-page=${name} href=${new URL(path, DESK).href} aria-current=${name === page ? "page" : null} target=${page === "inbox" && name !== page ? "_blank" : null}>
      ${t(`page.${name}`)}
    </a>`;
  return html`
    <header class="topbar">
      <span class="brand"><img src=${new URL("static/icon.svg", DESK).href} alt="" /><span class="wide">${t("desk")}</span></span>
      <nav aria-label=${t("pages")}>${Object.entries(PAGES).map(link)}</nav>
      ${children}
    </header>`;
}
