// The charts, drawn by Chart.js in the page's own colours.

import { capitalised, reasonName } from "./desk-words.js";
import { make, percent } from "./dom.js";
import { counted, say, TONES, total, VERDICTS, whole, worded } from "./parts.js";

const ESCALATION_KINDS = {
  escalated: ["Recorded", "accent"],
  false_alarm: ["Marked a false alarm", "chart-neutral"],
  shadow: ["Recorded in shadow mode", "chart-shadow"],
  replayed: ["Default rules would escalate", "chart-replayed"],
};

const recipes = new WeakMap();
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** A place for a chart, which `drawCharts` fills. `description` is what a screen reader gets. */
function chartBox(description, recipe) {
  const canvas = make("canvas", { role: "img", "aria-label": description });
  recipes.set(canvas, recipe);
  return make("div.chart", {}, canvas);
}

export function drawCharts(root) {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  const { defaults } = Chart;
  Object.assign(defaults, { color: colour("muted"), borderColor: colour("line"), animation: false });
  defaults.maintainAspectRatio = false;
  defaults.font.family = getComputedStyle(document.body).fontFamily;
  Object.assign(defaults.plugins.legend, { position: "bottom", align: "start" });
  Object.assign(defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10, useBorderRadius: true, borderRadius: 3 });
  for (const canvas of root.querySelectorAll("canvas")) new Chart(canvas, recipes.get(canvas)());
}

/** Bars that each add up to 100%. `rows` has three counts a bar, from worst to best. */
function sharesChart(labels, rows, names, indexAxis) {
  const description = labels.map((label, bar) => `${label}: ${names.map((name, i) => `${rows[bar][i]} ${name}`)}`);
  return chartBox(description.join("; "), () => ({
    type: "bar",
    data: {
      labels,
      datasets: names.map((name, index) => ({
        label: name,
        data: rows.map((counts) => (total(counts) ? counts[index] / total(counts) : null)),
        backgroundColor: colour(`chart-${TONES[index]}`),
        maxBarThickness: indexAxis === "x" ? 56 : 30,
        categoryPercentage: 0.92,
      })),
    },
    options: {
      indexAxis,
      interaction: { mode: "index", axis: indexAxis, intersect: false },
      scales: {
        [indexAxis]: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: indexAxis === "x" ? 24 : 0 } },
        [indexAxis === "x" ? "y" : "x"]: { stacked: true, max: 1, border: { display: false }, ticks: { callback: percent, stepSize: 0.25 } },
      },
      plugins: {
        tooltip: {
          callbacks: {
            label: ({ dataset, raw, dataIndex, datasetIndex }) =>
              `${dataset.label}: ${percent(raw)} (${counted(rows[dataIndex][datasetIndex], "chat")})`,
          },
        },
      },
    },
  }));
}

export const trendChart = ({ labels, counts }) => sharesChart(labels, counts, VERDICTS.map(capitalised).map(worded), "x");

export function shiftChart(shift) {
  const labels = TONES.map((tone, index) => [say`Began ${worded(tone)}`, counted(total(shift[index]), "chat")]);
  return sharesChart(labels, shift, TONES.map((tone) => say`Ended ${worded(tone)}`), "y");
}

export function escalationChart({ chats, reasons }) {
  const kinds = Object.entries(ESCALATION_KINDS).filter(([kind]) => chats[kind]);
  const describe = ([reason, counts]) =>
    `${reasonName(reason)}: ${kinds.map(([kind, [label]]) => `${label} ${counts[kind] ?? 0}`)}`;
  return chartBox(reasons.map(describe).join("; "), () => ({
    type: "bar",
    data: {
      labels: reasons.map(([reason]) => worded(reasonName(reason))),
      datasets: kinds.map(([kind, [label, tint]]) => ({
        label: worded(label),
        data: reasons.map(([, counts]) => counts[kind] ?? 0),
        backgroundColor: colour(tint),
        borderRadius: 3,
        maxBarThickness: 22,
      })),
    },
    options: {
      indexAxis: "y",
      interaction: { mode: "index", axis: "y", intersect: false },
      scales: {
        x: { border: { display: false }, ticks: { precision: 0, maxTicksLimit: 6, callback: whole } },
        y: { grid: { display: false }, ticks: { autoSkip: false } },
      },
    },
  }));
}
