// The list of tasks, and the small ways of showing one.
import { changes } from "../lib/api.js";
import { useLoad, usePassed } from "../lib/live.js";
import { html, useEffect } from "../lib/preact.js";
import { here } from "../lib/router.js";
import { Badge, Icon, Status, useFirst } from "../ui/basics.js";
import { Picker } from "../ui/forms.js";
import { loadSummaries } from "./summaries.js";

export const PRIORITIES = ["critical", "high", "medium", "low"];
export const TASK_NOUNS = ["task", "plan"];
const GRACE_MILLISECONDS = 2000;

/** Every task's summary, oldest first. */
export const useTasks = () => useLoad(async () => (await loadSummaries()).list, [], [...TASK_NOUNS, "lease"]);
export const useTasksById = () =>
  useLoad(loadSummaries, [], [...TASK_NOUNS, "lease"]).data?.byId ?? new Map();

/** Its status, with `pending` told apart into `ready` and `blocked`. */
export const stateOf = (task) => (task.status !== "pending" ? task.status : task.ready ? "ready" : "blocked");
export const isSettled = (task) => task.status === "done" || task.status === "cancelled";
export const taskLink = (id) => here({ task: id, tab: null });

/** Whether a summary's lease has run out. A renewal is no event, so the task is fetched again when its time comes. */
export function useLapsed({ id, leaseExpiresAt }) {
  const end = Date.parse(leaseExpiresAt);
  const isDue = usePassed(end);
  useEffect(() => void (isDue && changes.set([{ kind: "lease", taskId: id }])), [isDue, end]);
  return usePassed(end + GRACE_MILLISECONDS);
}

export const Holder = ({ task }) =>
  useLapsed(task)
    ? html`<${Badge} tone="warn">Lease ran out<//>`
    : html`
      <${Badge} tone="accent" title="Its lease runs until ${new Date(task.leaseExpiresAt).toLocaleTimeString()}, unless renewed">
        <${Icon} name="user" />${task.holder}
      <//>`;

export const TaskLink = ({ id, title }) => html`
  <a class="task-link" href=${taskLink(id)}><span class="id">${id}</span> ${title}</a>`;

/** Tasks with their titles and states. `notes` has a line to put under each, in the same order. */
export function TaskList({ ids, notes = [], none }) {
  const byId = useTasksById();
  const [shown, more] = useFirst(ids, 30);
  return html`
    <ul class="rows">
      ${shown.map(
        (id, n) => html`
        <li>
          <div><${TaskLink} id=${id} title=${byId.get(id)?.title} />${notes[n] && html`<p class="muted">${notes[n]}</p>`}</div>
          ${byId.has(id) && html`<${Status} status=${stateOf(byId.get(id))} />`}
        </li>`,
      )}
      ${!ids.length && none && html`<li class="muted">${none}</li>`}
    </ul>
    ${more}`;
}

export function TaskPicker({ onPick }) {
  return html`<${Picker} label="Choose a task" choices=${useTasks().data ?? []} onPick=${onPick} />`;
}
