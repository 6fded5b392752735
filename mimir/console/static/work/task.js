// One task, in a drawer over any page.
import { all, get } from "../lib/api.js";
import { words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, go, link } from "../lib/router.js";
import { isPlanner, me } from "../lib/session.js";
import { Badge, Button, Section, Segments, Status, Time } from "../ui/basics.js";
import { Dialog } from "../ui/overlays.js";
import { Prose } from "../ui/prose.js";
import { Loaded } from "../ui/states.js";
import { Actions } from "./actions.js";
import { Attempts, FEEDBACK, Feedback } from "./attempts.js";
import { newNote } from "./note-form.js";
import { Holder, TASK_NOUNS, TaskLink, TaskList, stateOf, taskLink, useTasksById } from "./tasks.js";

const FIELDS = `id title status stage ready priority holder parent dependencies files description requirements
  verificationCriteria workerOutput question workerRole qcRole attemptNumber maxRetries updatedAt remarks
  errorContext { ${FEEDBACK} }`;

async function load(id) {
  const [task, blockers, subtasks, notes] = await Promise.all([
    get("task(id: String!)", { id }, FIELDS),
    get("taskBlockers(id: String!)", { id }, "taskId message"),
    all("tasks(filter: TaskFilterInput)", { filter: { parent: id } }, "id"),
    all("notes(taskId: String)", { taskId: id }, "id kind title"),
  ]);
  return { ...task, subtasks, notes, blockers: task.status === "pending" ? blockers : [] };
}

export function TaskDrawer({ id, tab }) {
  const state = useLoad(() => load(id), [id], [...TASK_NOUNS, "note"]);
  const close = () => go(taskLink(null));
  const tabs = {
    overview: "Overview",
    ...(me.get().role !== "worker" && { attempts: "Attempts" }),
    history: "History",
  };
  const shown = Object.hasOwn(tabs, tab) ? tab : "overview";
  const Tab = { overview: Overview, attempts: Attempts, history: History }[shown];
  const draw = (task) => html`
    <h1>${task.title}</h1>
    ${isPlanner() && html`<${Actions} task=${task} />`}
    <${Segments} label="Part of the task" options=${tabs} value=${shown} onChange=${(tab) => amend({ tab })} />
    <${Tab} key=${id} task=${task} />`;
  return html`
    <${Dialog} label="Task ${id}" kind="drawer" onClose=${close}>
      <header>
        <span class="id">${id}</span>
        <${Button} kind="quiet" icon="workflow" href=${link("graph", { focus: id })}>Graph<//>
        <${Button} kind="quiet" icon="columns-3" href=${link("roles", { id })}>Context<//>
        <${Button} kind="quiet" icon="layers" href=${link("composer", { id })}>Compose<//>
        <${Button} kind="quiet" icon="x" label="Close" autofocus onClick=${close} />
      </header>
      <article><${Loaded} state=${state}>${draw}<//></article>
    <//>`;
}

function Overview({ task }) {
  const byId = useTasksById();
  const named = (id) => html`<${TaskLink} id=${id} title=${byId.get(id)?.title} />`;
  const facts = {
    Status: html`<${Status} status=${stateOf(task)} />${task.status === "in_review" && html`<${Badge}>${task.stage}<//>`}`,
    Priority: words(task.priority),
    "Held by": byId.get(task.id)?.holder && html`<${Holder} task=${byId.get(task.id)} />`,
    Try: `${task.attemptNumber} of ${task.maxRetries + 1}`,
    "Worker role": task.workerRole,
    "QC role": task.qcRole,
    Parent: task.parent && named(task.parent),
    "Depends on": task.dependencies.length && task.dependencies.map(named),
    Files: task.files.length && task.files.map((path) => html`<code>${path}</code>`),
    Updated: html`<${Time} at=${task.updatedAt} />`,
  };
  const texts = {
    Description: task.description,
    Requirements: task.requirements,
    "Verification criteria": task.verificationCriteria,
    Output: task.workerOutput,
    Remarks: task.remarks.join("\n\n"),
  };
  const filled = (record) => Object.entries(record).filter(([, value]) => value);
  const addNote =
    isPlanner() &&
    html`
    <${Button} kind="quiet" icon="plus" onClick=${() => newNote({ tasks: [task.id] })}>Add research<//>`;
  return html`
    ${task.question && html`<blockquote><${Prose} text=${task.question} /></blockquote>`}
    <dl class="facts">${filled(facts).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
    ${
      task.blockers.length > 0 &&
      html`
      <${Section} title="Waits for" tools=${html`<a class="link" href=${link("graph", { focus: task.id })}>All of them, and what is next</a>`}>
        <${TaskList} ids=${task.blockers.map((it) => it.taskId)} notes=${task.blockers.map((it) => it.message)} />
      <//>`
    }
    ${task.errorContext && html`<${Section} title="Feedback"><${Feedback} ...${task.errorContext} /><//>`}
    ${filled(texts).map(([title, text]) => html`<${Section} key=${title} title=${title}><${Prose} text=${text} /><//>`)}
    ${
      task.subtasks.length > 0 &&
      html`<${Section} title="Subtasks"><${TaskList} ids=${task.subtasks.map(({ id }) => id)} /><//>`
    }
    ${
      (addNote || task.notes.length > 0) &&
      html`
      <${Section} title="Research and notes" tools=${addNote}>
        <ul class="rows">
          ${task.notes.map(
            ({ id, kind, title }) => html`
            <li><a href=${link("notes", { note: id })}>${title}</a><${Badge}>${words(kind)}<//></li>`,
          )}
        </ul>
      <//>`
    }`;
}

function History({ task: { id } }) {
  const events = "items { id kind actor at toStatus }";
  const state = useLoad(
    () => get("events(taskId: String, first: Int!)", { taskId: id, first: 1000 }, events),
    [id],
    TASK_NOUNS,
  );
  const draw = ({ items }) => html`
    <ul class="rows">
      ${items.toReversed().map(
        (event) => html`
        <li key=${event.id}>
          <span>${words(event.kind)} <span class="muted">by ${event.actor}</span></span>
          ${event.toStatus && html`<${Status} status=${event.toStatus} />`}<${Time} at=${event.at} />
        </li>`,
      )}
      ${!items.length && html`<li class="muted">Nothing has happened to this task since it was imported.</li>`}
    </ul>`;
  return html`<${Loaded} state=${state}>${draw}<//>`;
}
