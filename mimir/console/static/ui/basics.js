import { ago, number, words } from "../lib/format.js";
import { h, html, useEffect, useState } from "../lib/preact.js";
import icons from "../vendor/icons.js";

export const Icon = ({ name }) => html`
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    ${icons[name].map(([tag, attributes]) => h(tag, attributes))}
  </svg>`;

/** With `href` it is a link. One that shows only an icon needs a `label`. */
export function Button({ icon, label, kind = "", children, ...rest }) {
  const element = rest.href ? { tag: "a" } : { tag: "button", type: "button" };
  return html`
    <${element.tag} type=${element.type} class="button ${kind} ${children ? "" : "square"}"
      aria-label=${label} title=${label} ...${rest}>
      ${icon && html`<${Icon} name=${icon} />`}${children}
    <//>`;
}

export const Badge = ({ tone = "", children, ...rest }) =>
  html`<span class="badge ${tone}" ...${rest}>${children}</span>`;

export const Status = ({ status }) =>
  html`<span class="status ${status}"><i class="dot" />${words(status)}</span>`;

export function Time({ at }) {
  const [, tick] = useState();
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return html`<time datetime=${at} title=${new Date(at).toLocaleString()}>${ago(at)}</time>`;
}

/** One choice among a few. `options` maps each value to its label. */
export const Segments = ({ label, options, value, onChange, disabled }) => html`
  <div class="segments" role="group" aria-label=${label}>
    ${Object.entries(options).map(
      ([option, text]) => html`
      <button type="button" aria-pressed=${option === value} disabled=${disabled} onClick=${() => onChange(option)}>
        ${text}
      </button>`,
    )}
  </div>`;

export const Filter = ({ label, value = "", onChange }) => html`
  <label class="filter">
    <${Icon} name="search" />
    <input type="search" aria-label=${label} placeholder=${label} value=${value}
      onInput=${(event) => onChange(event.target.value)} />
  </label>`;

export const Stat = ({ label, value, note }) => html`
  <div class="stat" role="group" aria-label=${label}>
    <span>${label}</span>
    <strong>${typeof value === "number" ? number(value) : value}</strong>
    ${note && html`<small>${note}</small>`}
  </div>`;

/** A bar filled to `value` percent, with a line at `mark`. */
export const Meter = ({ value, mark, tone = "" }) => html`
  <div class="meter ${tone}" aria-hidden="true">
    <i style=${{ width: `${Math.max(0, Math.min(value, 100))}%` }} />
    ${mark && html`<b style=${{ left: `${mark}%` }} />`}
  </div>`;

export const Page = ({ title, tools, fill, children }) => html`
  <header class="page-head"><h1>${title}</h1><div class="tools">${tools}</div></header>
  <div class="page-body ${fill ? "fill" : ""}">${children}</div>`;

export const Section = ({ title, tools, children }) => html`
  <section class="section" aria-label=${title}>
    <header><h2>${title}</h2>${tools}</header>
    ${children}
  </section>`;

/** A header that starts with `>` is aligned to the right. */
export const Table = ({ headers, children }) => html`
  <div class="panel scrolls">
    <table>
      <thead>
        <tr>${headers.map((text) => html`<th class=${text[0] === ">" ? "numeric" : ""}>${text.replace(/^>/, "")}</th>`)}</tr>
      </thead>
      <tbody>${children}</tbody>
    </table>
  </div>`;

/** The start of a long list, and a button for more of it: `[shown, button]`. */
export function useFirst(items, step) {
  const [limit, setLimit] = useState(step);
  const rest = items.length - limit;
  const more = html`<${Button} kind="quiet more" onClick=${() => setLimit(limit * 3)}>Show more (${number(rest)} left)<//>`;
  return [items.slice(0, limit), rest > 0 && more];
}
