import { count, matcher, number, words } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { amend } from "../lib/router.js";
import { Badge, Filter, Page, Time, useFirst } from "../ui/basics.js";
import { Empty, Loaded } from "../ui/states.js";
import { NewTaskButton, NoTasks } from "./task-form.js";
import { Holder, PRIORITIES, stateOf, taskLink, useLapsed, useTasks } from "./tasks.js";

// A column that is not `always` there appears when it has a task.
const COLUMNS = [
  { name: "proposed" },
  { name: "blocked", always: true },
  { name: "ready", always: true },
  { name: "in_progress", always: true },
  { name: "in_review", always: true },
  { name: "needs_pm" },
  { name: "done", always: true, newestFirst: true },
  { name: "deferred" },
  { name: "cancelled", newestFirst: true },
];
const STAGES = {
  review: "Awaits review",
  approval: "Awaits approval",
  merge: "Awaits merge",
  revert: "Awaits revert",
};

const byPriority = (a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority);
const byRecency = (a, b) => (b.updatedAt > a.updatedAt) - (b.updatedAt < a.updatedAt);

export default function Board({ params }) {
  const tools = html`
    <${Filter} label="Filter tasks" value=${params.filter} onChange=${(filter) => amend({ filter })} />
    <${NewTaskButton} />`;
  const draw = (tasks) =>
    tasks.length
      ? html`<${Summary} tasks=${tasks} /><${Columns} tasks=${tasks} filter=${params.filter} />`
      : html`<${NoTasks} />`;
  return html`<${Page} title="Board" tools=${tools} fill><${Loaded} state=${useTasks()}>${draw}<//><//>`;
}

function Summary({ tasks }) {
  const groups = Object.groupBy(tasks, stateOf);
  const order = ["done", "in_review", "in_progress", "needs_pm", "ready", "blocked", "proposed", "deferred"];
  const planned = tasks.length - (groups.cancelled?.length ?? 0);
  const leased = tasks.filter((task) => task.holder);
  return html`
    <div class="summary">
      <div class="progress">
        <span><strong>${number(groups.done?.length ?? 0)}</strong> of ${count(planned, "task")} done</span>
        <div aria-hidden="true">
          ${order.map(
            (name) =>
              groups[name] &&
              html`
            <i class=${name} style=${{ flexGrow: groups[name].length }} title="${words(name)}: ${groups[name].length}" />`,
          )}
        </div>
      </div>
      <ul class="leases" aria-label="Leases">
        ${leased.map((task) => html`<${Lease} key=${task.id} task=${task} />`)}
        ${!leased.length && html`<li class="muted">No agent holds a lease. <code>mimir work</code> starts some.</li>`}
      </ul>
    </div>`;
}

function Lease({ task }) {
  const lapsed = useLapsed(task);
  const doing = { review: "reviews", merge: "merges", revert: "reverts" }[task.stage] ?? "works on";
  return html`
    <li>
      <a href=${taskLink(task.id)} title=${task.title}>
        <i class="dot ${lapsed ? "needs_pm" : task.status}" /><strong>${task.holder}</strong>
        ${` ${lapsed ? "lost its lease on" : doing} `}
        <span class="id">${task.id}</span> <${Time} at=${lapsed ? task.leaseExpiresAt : task.updatedAt} />
      </a>
    </li>`;
}

function Columns({ tasks, filter }) {
  const matches = matcher(filter);
  const shown = tasks.filter((task) => matches(task.id, task.title, task.holder, task.priority));
  if (!shown.length) {
    return html`<${Empty} icon="search" title="No task matches"
      advice="The filter reads ids, titles, priorities and agents. Press / to search all of their text." />`;
  }
  const groups = Object.groupBy(shown, stateOf);
  return html`
    <div class="board" onKeyDown=${moveFocus}>
      ${COLUMNS.filter(({ name, always }) => always || groups[name]).map(
        ({ name, newestFirst }) => html`
        <${Column} key=${name} name=${name} tasks=${(groups[name] ?? []).sort(newestFirst ? byRecency : byPriority)} />`,
      )}
    </div>`;
}

function Column({ name, tasks }) {
  const [shown, more] = useFirst(tasks, 40);
  return html`
    <section class="column" aria-label=${words(name)}>
      <h2>
        <i class="dot ${name}" />${words(name)}<span class="muted">${number(tasks.length)}</span>
      </h2>
      <div>${shown.map((task) => html`<${Card} key=${task.id} task=${task} />`)}${more}</div>
    </section>`;
}

function Card({ task }) {
  const urgent = { critical: "bad", high: "warn" }[task.priority];
  const awaits = task.status === "in_review" && !task.holder;
  return html`
    <a class="card" href=${taskLink(task.id)}>
      <header>
        <span class="id">${task.id}</span>
        ${urgent && task.status !== "done" && html`<${Badge} tone=${urgent}>${words(task.priority)}<//>`}
      </header>
      <p>${task.title}</p>
      <footer>
        ${task.holder && html`<${Holder} task=${task} />`}
        ${awaits && html`<${Badge}>${STAGES[task.stage]}<//>`}
        ${task.triesSpent > 0 && html`<${Badge}>Sent back ${task.triesSpent}×<//>`}
      </footer>
    </a>`;
}

/** The arrow keys move between cards. */
function moveFocus(event) {
  const [across, down] =
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  const columns = [...event.currentTarget.children]
    .map((column) => [...column.querySelectorAll(".card")])
    .filter((cards) => cards.length);
  const from = columns.findIndex((cards) => cards.includes(event.target));
  const cards = from >= 0 && columns[from + across];
  if (!cards || event.altKey || event.metaKey) return;
  event.preventDefault();
  cards[Math.min(columns[from].indexOf(event.target) + down, cards.length - 1)]?.focus();
}
