// Scores as pictures, for the desk and the demo.

import { make, percent } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [300, 96, 24, 7];
const TONES = { unsatisfied: "negative", met: "neutral", satisfied: "positive" };
const NAMES = { unsatisfied: "Unsatisfied", met: "Needs met", satisfied: "Satisfied" };

export const scoredTurns = (messages) => messages.filter((message) => message.score);

export function bar(share, tone) {
  const fill = make("span");
  fill.style.width = percent(share); // the content policy forbids a style attribute
  return make(`span.bar.${tone}`, {}, fill);
}

/** The satisfaction now, and its curve over the scored turns. */
export function satisfaction(turns) {
  const last = turns.at(-1);
  const [label] = Object.entries(last.score.satisfaction).sort((a, b) => b[1] - a[1])[0];
  const figure = make("div.figure", {},
    make("strong", {}, String(Math.round(last.level * 100))),
    make("span.muted", {}, "of 100"),
    make(`span.pill.${TONES[label]}`, {}, NAMES[label]),
  );
  return [figure, curve(turns)];
}

function curve(turns) {
  const span = WIDTH - LEFT - 2 * MARGIN;
  const x = (index) => LEFT + MARGIN + span * (turns.length > 1 ? index / (turns.length - 1) : 0.5);
  const y = (level) => MARGIN + (1 - level) * (HEIGHT - 2 * MARGIN);
  const line = turns.map((turn, index) => `${index ? "L" : "M"}${x(index)} ${y(turn.level)}`).join("");
  const described = `Satisfaction by turn: ${turns.map((turn) => Math.round(turn.level * 100)).join(", ")}`;
  return make("svg.curve", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": described },
    [0, 0.5, 1].flatMap((level) => [
      make("line.grid", { x1: LEFT, x2: WIDTH, y1: y(level), y2: y(level) }),
      make("text", { x: LEFT - 6, y: y(level) + 3, "text-anchor": "end" }, String(level * 100)),
    ]),
    make("path.area", { d: `${line}V${y(0)}H${x(0)}Z` }),
    make("path.line", { d: line }),
    turns.map((turn, index) => make(`circle.${turn.sentiment}`, { cx: x(index), cy: y(turn.level), r: 4 })),
  );
}
