// Search over all chats.

import { refusalText } from "./agent-words.js";
import { get } from "./desk-api.js";
import { state, toast, update } from "./inbox.js";

const TYPING_MS = 200;

export const isSearching = ({ q, reason, from, to }) => Boolean(q.trim() || reason || from || to);

/** The start of a day, or of the one after it, where the agent is. */
function midnight(day, later = 0) {
  if (!day) return 0;
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return Math.max(1, Math.floor(date / 1000) || 0);
}

/** `cursors` lead to the current page. Any other change starts again from the first. */
export function search(changes) {
  const wanted = { ...state.search, cursors: [], ...changes };
  update({ search: wanted });
  if (!isSearching(wanted)) return update({ search: { ...wanted, result: null } });
  setTimeout(async () => {
    if (state.search !== wanted) return;
    const { q, reason, from, to, cursors } = wanted;
    try {
      const result = await get("search", { q, reason, since: midnight(from), until: midnight(to, 1), before: cursors.at(-1) ?? 0 });
      if (state.search === wanted) update({ search: { ...wanted, result } });
    } catch (error) {
      toast(refusalText(error));
    }
  }, "q" in changes ? TYPING_MS : 0);
}

export async function toggleFilters() {
  update({ showsFilters: !state.showsFilters });
  if (state.showsFilters) update(await get("reasons").catch(() => ({})));
}
