import { mountChat } from "./chat.js";
import { byId } from "./dom.js";

const { session } = await mountChat(byId("chat"));
document.title = session.title;
