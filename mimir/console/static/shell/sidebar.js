import { mutate } from "../lib/api.js";
import { discardDrafts } from "../lib/drafts.js";
import { online } from "../lib/live.js";
import { html, useEffect } from "../lib/preact.js";
import { go, link } from "../lib/router.js";
import { forget, isShared, me } from "../lib/session.js";
import { theme, toggleTheme } from "../lib/theme.js";
import { Badge, Button, Icon } from "../ui/basics.js";
import { openModal } from "../ui/overlays.js";
import { PAGES, mayOpen } from "./pages.js";
import { Search } from "./search.js";

const openSearch = () => openModal(html`<${Search} />`);

/** On a phone the menu scrolls sideways. `scrollIntoView` would also move where the first Tab starts. */
function centre(entry) {
  if (!entry) return;
  const { left, width } = entry.getBoundingClientRect();
  entry.parentNode.scrollBy(left + (width - innerWidth) / 2, 0);
}

function onKeyDown(event) {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox]), .code-editor");
  const asked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing;
  if (!asked || document.querySelector("dialog form")) return;
  event.preventDefault();
  openSearch();
}

/** A key from `mimir open` is revoked, if the server answers. One that was pasted is only forgotten. */
async function signOut() {
  if (isShared()) await Promise.allSettled([mutate("keyRevoke(id: String!)", { id: me.get().id })]);
  discardDrafts();
  forget();
}

export function Sidebar({ projects, progress, page, project }) {
  const { name, role } = me.get();
  const dark = theme.use() === "dark";
  const live = online.use();
  const waiting = progress ? progress.needsPm + progress.proposed + progress.awaitingApproval : 0;
  const groups = Map.groupBy(
    [...PAGES].filter(([, entry]) => mayOpen(entry)),
    ([, entry]) => entry.group,
  );
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return html`
    <aside class="sidebar">
      <${Button} kind="skip" onClick=${() => document.getElementById("main").focus()}>Skip to the page<//>
      <div class="brand">
        <img src="console/logo.svg" alt="" />Mimir
        <span class="status ${live ? "done" : "needs_pm"}"><i class="dot" />${live ? "Live" : "Offline"}</span>
      </div>
      <select aria-label="Project" value=${project} disabled=${role !== "admin"}
        onChange=${(event) => go(link(page, { project: event.target.value }))}>
        ${[...new Set([...projects, project])].map((id) => html`<option value=${id}>${id}</option>`)}
      </select>
      <${Button} kind="search" icon="search" onClick=${openSearch}>Search<kbd aria-hidden="true">/</kbd><//>
      <nav aria-label="Pages">
        ${[...groups].map(
          ([group, entries]) => html`
          <h2>${group}</h2>
          ${entries.map(
            ([id, { title, icon }]) => html`
            <a href=${link(id)} aria-current=${id === page ? "page" : undefined} ref=${id === page ? centre : null}>
              <${Icon} name=${icon} />${title}
              ${id === "inbox" && waiting > 0 && html`<${Badge} tone="warn">${waiting}<//>`}
            </a>`,
          )}`,
        )}
      </nav>
      <footer>
        <div class="who"><strong title=${name}>${name}</strong><small>${role} key</small></div>
        <${Button} kind="quiet" icon=${dark ? "sun" : "moon"} label=${dark ? "Light theme" : "Dark theme"}
          onClick=${toggleTheme} />
        <${Button} kind="quiet" icon="log-out" label="Sign out" onClick=${signOut} />
      </footer>
    </aside>`;
}
