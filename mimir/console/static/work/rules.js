// The rules, each with the tasks that it binds.
import { all, get } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { Button, Page, Time, useFirst } from "../ui/basics.js";
import { Prose } from "../ui/prose.js";
import { Empty, Loaded } from "../ui/states.js";
import { NOTE, deleteNote, editNote, newNote } from "./note-form.js";
import { TaskLink, TaskList } from "./tasks.js";

const FIELDS = `${NOTE} superseded { title text until }`;
const RELINKING = ["task_created", "task_updated", "task_deleted", "task_submitted", "plan"];

export default function Rules() {
  const state = useLoad(() => all("notes(kind: NoteKind)", { kind: "rule" }, FIELDS), [], ["note", "plan"]);
  const [shown, more] = useFirst(state.data ?? [], 20);
  const tools = html`<${Button} kind="primary" icon="plus" onClick=${() => newNote({ kind: "rule" })}>New rule<//>`;
  const draw = (rules) =>
    rules.length
      ? html`<div class="narrow">${shown.map((rule) => html`<${Rule} key=${rule.id} rule=${rule} />`)}${more}</div>`
      : html`<${Empty} icon="scale" title="No rules yet"
        advice="A rule is in the briefing of every task that it binds, such as “Prices are never floats”." />`;
  return html`<${Page} title="Rules" tools=${tools}><${Loaded} state=${state}>${draw}<//><//>`;
}

function Rule({ rule }) {
  const { id, title, text, tasks, paths, version, superseded } = rule;
  const bound = useLoad(() => get("noteBinds(id: String!)", { id }), [version], RELINKING);
  const binds = (ids) => html`
    <details open=${ids.length <= 5}><summary>Binds ${count(ids.length, "task")}</summary><${TaskList} ids=${ids} /></details>`;
  return html`
    <article class="panel waiting" aria-label=${title}>
      <header class="title">
        <h2>${title}</h2>
        <${Button} icon="pencil" onClick=${() => editNote(rule)}>Edit<//>
        <${Button} icon="trash" label="Delete" onClick=${() => deleteNote(rule)} />
      </header>
      ${text.trim() !== title && html`<${Prose} text=${text} />`}
      <dl class="facts">
        <dt>For</dt>
        <dd>
          ${tasks.map((id) => html`<${TaskLink} id=${id} />`)}${paths.map((path) => html`<code>${path}</code>`)}
          ${!tasks.length && !paths.length && "The whole project"}
        </dd>
      </dl>
      <${Loaded} steady state=${bound}>${binds}<//>
      ${
        superseded.length > 0 &&
        html`
        <details>
          <summary>${count(superseded.length, "earlier wording")}</summary>
          <ul class="rows">
            ${superseded.toReversed().map((it) => html`<li><${Prose} text=${it.text || it.title} /><${Time} at=${it.until} /></li>`)}
          </ul>
        </details>`
      }
    </article>`;
}
