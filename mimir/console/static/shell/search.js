// One box that finds pages, tasks and notes.
import { get } from "../lib/api.js";
import { matcher, words } from "../lib/format.js";
import { useLoad, useSettled } from "../lib/live.js";
import { html, useEffect, useState } from "../lib/preact.js";
import { go, here, link } from "../lib/router.js";
import { Badge, Icon } from "../ui/basics.js";
import { reveal } from "../ui/forms.js";
import { Dialog, closeModal } from "../ui/overlays.js";
import { Notice } from "../ui/states.js";
import { PAGES, mayOpen } from "./pages.js";

async function find(text) {
  if (!text) return [];
  const [{ items }, named] = await Promise.all([
    get("search(text: String!, prefix: Boolean!)", { text, prefix: true }, "items { kind id title excerpt }"),
    get("task(id: String!)", { id: text }, "id title excerpt: description").catch(() => null),
  ]);
  const hits = named ? [{ kind: "task", ...named }, ...items.filter((hit) => hit.id !== named.id)] : items;
  const address = ({ kind, id }) =>
    kind === "task" ? here({ task: id, tab: null }) : link("notes", { note: id });
  return hits.map((hit) => ({ ...hit, href: address(hit) }));
}

export function Search() {
  const [{ text = "", active = 0, entered }, setState] = useState({});
  const asked = useSettled(text.trim());
  const { data, previous, error } = useLoad(() => find(asked), [asked]);
  const searching = asked !== text.trim() || !(data || error);
  const pages = [...PAGES]
    .filter(([, entry]) => mayOpen(entry) && matcher(text)(entry.title))
    .map(([id, { title }]) => ({ kind: "page", title, href: link(id) }));
  const hits = [...pages, ...(data ?? previous ?? [])];

  function choose(hit) {
    closeModal();
    go(hit.href);
  }
  // Enter waits for the hits of what was typed, since those on show may be of an earlier text. Pages need no wait.
  const isCurrent = active < pages.length || !(searching || error);
  useEffect(() => void (entered && isCurrent && hits[active] && choose(hits[active])), [entered, isCurrent]);

  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setState({ text, active: (active + step + hits.length) % hits.length || 0 });
    else if (event.key === "Enter") setState({ text, active, entered: true });
    else return;
    event.preventDefault();
  }
  return html`
    <${Dialog} label="Search" kind="palette">
      <label>
        <${Icon} name="search" />
        <input role="combobox" aria-label="Search" aria-expanded="true" aria-controls="hits" autocomplete="off"
          aria-activedescendant="hit-${active}" placeholder="Search tasks and notes, or go to a page" value=${text}
          onInput=${(event) => setState({ text: event.target.value })} onKeyDown=${onKeyDown} />
      </label>
      <ul id="hits" role="listbox">
        ${hits.map(
          (hit, n) => html`
          <li id="hit-${n}" role="option" aria-selected=${n === active} ref=${n === active ? reveal : null}
            onClick=${() => choose(hit)}>
            <div>
              ${hit.kind === "task" && html`<span class="id">${hit.id}</span>`} ${hit.title}
              ${hit.excerpt && html`<small>${hit.excerpt}</small>`}
            </div>
            <${Badge}>${words(hit.kind)}<//>
          </li>`,
        )}
        ${
          !hits.length &&
          html`
          <li class="muted">${searching ? "Searching…" : "Nothing matches."}</li>`
        }
      </ul>
      ${error && html`<${Notice} text=${error.message} />`}
    <//>`;
}
