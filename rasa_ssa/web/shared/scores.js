// Scores as pictures, for the desk and the demo.

import { t } from "./agent-words.js";
import { percent } from "./dom.js";
import { html } from "./ui.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [300, 84, 24, 7];
const TONES = { unsatisfied: "negative", met: "neutral", satisfied: "positive" };

/** Without buttons and other turns that the model did not read: their scores are only its starting guess. */
export const scoredTurns = (messages) => messages.filter(({ score }) => score && score.read !== false);

export const Bar = ({ share, tone }) => html`<span class=${`bar ${tone}`}><span style=${{ width: percent(share) }} /></span>`;

/** The satisfaction now, and its curve over the scored turns. */
export function Satisfaction({ turns }) {
  const last = turns.at(-1);
  const [label] = Object.entries(last.score.satisfaction).sort((a, b) => b[1] - a[1])[0];
  return html`
    <div class="figure">
      <strong>${Math.round(last.level * 100)}</strong>
      <span class="muted">${t("ofHundred")}</span>
      <span class=${`pill ${TONES[label]}`}>${t(`verdict.${label}`)}</span>
    </div>
    <${Curve} turns=${turns} />
    <p class="muted small">${t("estimateNote")}</p>`;
}

function Curve({ turns }) {
  const span = WIDTH - LEFT - 2 * MARGIN;
  const x = (index) => LEFT + MARGIN + span * (turns.length > 1 ? index / (turns.length - 1) : 0.5);
  const y = (level) => MARGIN + (1 - level) * (HEIGHT - 2 * MARGIN);
  const line = turns.map((turn, index) => `${index ? "L" : "M"}${x(index)} ${y(turn.level)}`).join("");
  const described = t("curve", { levels: turns.map((turn) => Math.round(turn.level * 100)).join(", ") });
  return html`
    <svg class="curve" viewBox=${`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label=${described}>
      ${[0, 0.5, 1].map((level) => html`
        <line class="grid" x1=${LEFT} x2=${WIDTH} y1=${y(level)} y2=${y(level)} />
        <text x=${LEFT - 6} y=${y(level) + 3} text-anchor="end">${level * 100}</text>`)}
      <path class="area" d=${`${line}V${y(0)}H${x(0)}Z`} />
      <path class="line" d=${line} />
      ${turns.map((turn, index) => html`<circle class=${turn.sentiment} cx=${x(index)} cy=${y(turn.level)} r="4" />`)}
    </svg>`;
}
