import { byId } from "./dom.js";
import { request, takeLinkToken } from "./http.js";

// Such as the case that an alert linked to.
const enter = () => location.replace(`./${location.hash}`);

async function signIn(body) {
  try {
    await request("session", { body });
    enter();
  } catch (error) {
    byId("problem").textContent = error.message;
  }
}

function followLink() {
  const link = takeLinkToken();
  if (link) request("api/me").then(enter, () => signIn({ link }));
}

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(Object.fromEntries(new FormData(event.target)));
});
addEventListener("hashchange", followLink);
followLink();
