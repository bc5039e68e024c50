// Runs before a page's own scripts, and puts its requests under the test's control.

const realFetch = window.fetch;
const gates = new Map();

window.network = {
  longestLag: 0,
  loss: 0,
  seed: 1,
  chimes: 0,
  /** `what` is such as "request POST reply" or "answer GET chat". */
  hold(what) {
    gates.set(what, Promise.withResolvers());
  },
  release(what) {
    gates.get(what).resolve();
    gates.delete(what);
  },
};

function random() {
  network.seed = (network.seed * 48271) % 2147483647;
  return network.seed / 2147483647;
}

async function cross(what) {
  await gates.get(what)?.promise;
  if (network.longestLag) await new Promise((resolve) => setTimeout(resolve, random() * network.longestLag));
  if (random() < network.loss) throw new TypeError("The test lost this on its way.");
}

window.fetch = async (url, options) => {
  const name = `${options?.method ?? "GET"} ${new URL(url, location).pathname.split("/").at(-1)}`;
  await cross(`request ${name}`);
  const answer = await realFetch(url, options);
  await cross(`answer ${name}`);
  return answer;
};

const realStart = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function start() {
  network.chimes += 1;
  realStart.call(this);
};
