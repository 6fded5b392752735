import { html, useEffect, useRef } from "../lib/preact.js";
import { theme } from "../lib/theme.js";

/** A Chart.js plugin for level lines, each `{value, label, color}`. */
const levelLines = {
  id: "levels",
  afterDatasetsDraw({ ctx, chartArea, scales }, _, { lines = [] }) {
    ctx.save();
    ctx.setLineDash([5, 4]);
    ctx.font = "500 11px Inter, sans-serif";
    for (const { value, label, color } of lines) {
      const y = scales.y.getPixelForValue(value);
      ctx.strokeStyle = ctx.fillStyle = color;
      ctx.beginPath();
      ctx.moveTo(chartArea.left, y);
      ctx.lineTo(chartArea.right, y);
      ctx.stroke();
      ctx.fillText(label, chartArea.right + 8, y + 4);
    }
    ctx.restore();
  },
};

/** Draws `configure(color)` whenever `data` or the theme changes. `color("accent")` is the theme's. */
export function Chart({ label, data, configure }) {
  const canvas = useRef();
  const scheme = theme.use();
  useEffect(() => {
    const element = canvas.current;
    function color(name) {
      element.style.color = `var(--${name})`;
      return getComputedStyle(element).color;
    }
    const drawn = import("../vendor/chart.js").then(() => {
      const { Chart: Drawing } = globalThis;
      Drawing.defaults.set({
        animation: false,
        maintainAspectRatio: false,
        color: color("muted"),
        font: { family: "Inter, sans-serif", size: 11 },
        interaction: { mode: "index", intersect: false },
        layout: { padding: { right: 96, top: 8 } },
        scale: { grid: { color: color("line") }, border: { display: false } },
        plugins: { legend: { display: false }, tooltip: { displayColors: false, padding: 10 } },
      });
      return new Drawing(element, { ...configure(color), plugins: [levelLines] });
    });
    return () => drawn.then((chart) => chart.destroy());
  }, [data, scheme]);
  return html`<div class="chart"><canvas ref=${canvas} role="img" aria-label=${label} /></div>`;
}
