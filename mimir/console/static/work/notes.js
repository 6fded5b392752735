import { all, get } from "../lib/api.js";
import { ROLE_NAMES, matcher } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, here } from "../lib/router.js";
import { isPlanner } from "../lib/session.js";
import { Badge, Button, Filter, Page, Section, Time, useFirst } from "../ui/basics.js";
import { Check } from "../ui/forms.js";
import { Prose } from "../ui/prose.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { NOTE, NOTE_KINDS, deleteNote, editNote, newNote } from "./note-form.js";
import { TASK_NOUNS, TaskList } from "./tasks.js";

/** A note is `stale` if the last full scan found that the file which it was read from had changed, or gone. */
async function loadList() {
  const [notes, { staleSources }] = await Promise.all([
    all("notes", {}, "id kind title source { path sha256 }"),
    isPlanner() ? get("whitelist", {}, "staleSources") : { staleSources: [] },
  ]);
  return notes.map((note) => ({ ...note, stale: staleSources.includes(note.source?.sha256) }));
}

export default function Notes({ params }) {
  const state = useLoad(loadList, [], ["note", "plan", "whitelist"]);
  const stale = (state.data ?? []).filter((note) => note.stale);
  const matches = matcher(params.filter);
  const [shown, more] = useFirst(
    (params.stale ? stale : (state.data ?? [])).filter((note) => matches(note.title, note.kind)),
    200,
  );
  const tools = html`
    ${
      (stale.length > 0 || params.stale) &&
      html`<${Check} label="Only the ${stale.length} stale" value=${Boolean(params.stale)} onChange=${(on) => amend({ stale: on && "1", note: null })} />`
    }
    <${Filter} label="Filter notes" value=${params.filter} onChange=${(filter) => amend({ filter })} />
    ${isPlanner() && html`<${Button} kind="primary" icon="plus" onClick=${() => newNote()}>New note<//>`}`;

  function draw(notes) {
    if (!notes.length) {
      const advice = isPlanner()
        ? "Write a note here, or attach a Markdown file to a task with `mimir research`."
        : "Your key shows only the notes that the PM shares with its role.";
      return html`<${Empty} icon="book-open" title="No research yet" advice=${advice} />`;
    }
    const chosen = params.note ?? (shown[0] ?? notes[0]).id;
    return html`
      <div class="split">
        <nav class="list" aria-label="Notes">
          ${shown.map(
            ({ id, kind, title, stale }) => html`
            <a href=${here({ note: id })} aria-current=${id === chosen}>
              ${title}<small>${NOTE_KINDS[kind]} ${stale && html`<${Badge} tone="warn">Stale<//>`}</small>
            </a>`,
          )}
          ${more}${!shown.length && html`<p class="muted">No title matches.</p>`}
        </nav>
        <div class="detail"><${Note} key=${chosen} id=${chosen} staleFile=${stale.find(({ id }) => id === chosen)?.source.path} /></div>
      </div>`;
  }
  return html`<${Page} title="Research" tools=${tools} fill><${Loaded} state=${state}>${draw}<//><//>`;
}

async function load(id) {
  const [note, linked] = await Promise.all([
    get("note(id: String!)", { id }, NOTE),
    isPlanner()
      ? all("neighbors(node: NodeRefInput!)", { node: { kind: "note", id } }, "node { kind id title }")
      : [],
  ]);
  return { note, tasks: linked.map(({ node }) => node).filter((node) => node.kind === "task") };
}

function Note({ id, staleFile }) {
  const draw = ({ note, tasks }) => html`
    <article class="narrow">
      <header class="title">
        <h2>${note.title}</h2>
        ${
          isPlanner() &&
          html`
          <${Button} icon="pencil" onClick=${() => editNote(note)}>Edit<//>
          <${Button} icon="trash" label="Delete" onClick=${() => deleteNote(note)} />`
        }
      </header>
      <div class="actions">
        <${Badge}>${NOTE_KINDS[note.kind]}<//>
        ${note.sharedWith.map((role) => html`<${Badge} tone="accent">Shared with ${ROLE_NAMES[role]}<//>`)}
        <${Time} at=${note.updatedAt} />
      </div>
      ${staleFile && html`<${Notice} tone="warn" text="${staleFile} has changed or gone since this was read from it. \`mimir research add\` reads it again." />`}
      <${Prose} text=${note.text} limit=${30_000} />
      ${
        tasks.length > 0 &&
        html`
        <${Section} title="Informs"><${TaskList} ids=${tasks.map(({ id }) => id)} /><//>`
      }
    </article>`;
  return html`<${Loaded} state=${useLoad(() => load(id), [id], ["note", ...TASK_NOUNS])}>${draw}<//>`;
}
