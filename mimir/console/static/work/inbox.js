// What waits for the PM: questions, changes to approve and proposed work.
import { all, get, mutate } from "../lib/api.js";
import { count, number } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { Button, Page, Section, Time, useFirst } from "../ui/basics.js";
import { FormDialog, attempt, openModal } from "../ui/overlays.js";
import { Prose } from "../ui/prose.js";
import { Empty, Loaded } from "../ui/states.js";
import { Actions, awaitsApproval } from "./actions.js";
import { FEEDBACK, Feedback } from "./attempts.js";
import { Diff } from "./diff.js";
import { TASK_NOUNS, TaskLink } from "./tasks.js";

// Why a task is here, by the kind of the event that brought it.
const REASONS = {
  task_asked: (who) => `${who} asked a question`,
  task_proposed: (who) => `${who} proposed it`,
  task_stopped: (who) => `${who} stopped it`,
  task_rejected: (who) => `${who} rejected its last try`,
  task_declined: (who) => `${who} declined its last try`,
  task_failed: (who) => `${who} failed at its last try`,
  task_lapsed: () => "The lease of its last try ran out",
  task_passed: (who) => `${who} passed it`,
  task_submitted: (who) => `${who} submitted it`,
};

const FIELDS = `id title status stage description question updatedAt errorContext { ${FEEDBACK} }`;

async function load() {
  const having = (status) => all("tasks(filter: TaskFilterInput)", { filter: { status } }, FIELDS);
  const [stuck, inReview, proposed] = await Promise.all(["needs_pm", "in_review", "proposed"].map(having));
  const outdated = await get("outdatedTasks", {}, "finished { id title subjects }");
  return [
    { title: "Needs a decision", tasks: stuck, Detail: Stuck },
    { title: "Awaits approval", tasks: inReview.filter(awaitsApproval), Detail: Submission },
    {
      title: "Proposed by agents",
      tasks: proposed,
      Detail: ({ description }) => html`<${Prose} text=${description} />`,
    },
    { title: "Finished under an older text", tasks: outdated.finished, Entry: Outdated, Tools: KeepAll },
  ].filter((group) => group.tasks.length);
}

export default function Inbox() {
  const draw = (groups) =>
    groups.length
      ? html`<div class="narrow">${groups.map((group) => html`<${Group} key=${group.title} ...${group} />`)}</div>`
      : html`<${Empty} icon="inbox" title="Nothing waits for you"
        advice="Agents' questions, tasks that ran out of tries, changes to approve and proposals arrive here." />`;
  return html`<${Page} title="Inbox"><${Loaded} state=${useLoad(load, [], TASK_NOUNS)}>${draw}<//><//>`;
}

function Group({ title, tasks, Detail, Entry = Waiting, Tools }) {
  const [shown, more] = useFirst(tasks, 10);
  return html`
    <${Section} title=${title} tools=${Tools && tasks.length > 1 && html`<${Tools} tasks=${tasks} />`}>
      ${shown.map(
        (task) => html`
        <article key=${task.id} class="panel waiting" aria-label=${task.title}>
          <header><${TaskLink} ...${task} /></header>
          <${Entry} task=${task} Detail=${Detail} />
        </article>`,
      )}
      ${more}
    <//>`;
}

/** The event that brought a task to where it waits. Later edits of its text do not count. */
async function arrival({ id, status }) {
  const fields = "items { kind actor at toStatus }";
  const { items } = await get("events(taskId: String, first: Int!)", { taskId: id, first: 1000 }, fields);
  const brought = ({ kind, toStatus }) =>
    toStatus === status || (status === "in_review" && kind === "task_passed");
  return items.findLast(brought) ?? {};
}

function Waiting({ task, Detail }) {
  const { data } = useLoad(() => arrival(task), [task.id, task.updatedAt]);
  const reason = data?.kind
    ? (REASONS[data.kind]?.(data.actor) ?? `${data.actor} put it here`)
    : "It came with the plan";
  return html`
    <p class="muted reason">${data && html`${reason}, <${Time} at=${data.at ?? task.updatedAt} />.`}</p>
    <${Detail} ...${task} />
    <${Actions} task=${task} />`;
}

function Outdated({ task: { id, subjects } }) {
  const settle = (field, done) => () =>
    attempt(() => mutate(`${field}(ids: [String!])`, { ids: [id] }), `${done} ${id}.`);
  return html`
    <p class="muted">Changed since it was done: ${subjects.join(", ")}.</p>
    <div class="actions">
      <${Button} kind="primary" onClick=${settle("taskReopen", "Reopened")}>Reopen<//>
      <${Button} onClick=${settle("taskKeep", "Kept")}>Keep as it is<//>
    </div>`;
}

/** One new rule can bring every finished task here. */
function KeepAll({ tasks }) {
  const keep = () => mutate("taskKeep(ids: [String!])", { ids: tasks.map(({ id }) => id) });
  const form = html`
    <${FormDialog} title="Keep ${count(tasks.length, "task")} as they are?" action="Keep" onSubmit=${keep}>
      <p>They stay done, and leave the inbox.</p>
    <//>`;
  return html`<${Button} kind="quiet" onClick=${() => openModal(form)}>Keep all ${number(tasks.length)}<//>`;
}

const Stuck = ({ question, errorContext }) => html`
  ${question && html`<blockquote><${Prose} text=${question} /></blockquote>`}
  ${errorContext && html`<${Feedback} ...${errorContext} />`}`;

function Submission({ id, updatedAt }) {
  const load = async () =>
    (await get("taskSubmission(id: String!)", { id }, "output change { base head branch diff }")) ?? {};
  const draw = ({ output = "", change }) =>
    html`<${Prose} text=${output} limit=${1200} />${change && html`<${Diff} ...${change} />`}`;
  return html`<${Loaded} state=${useLoad(load, [id, updatedAt])}>${draw}<//>`;
}
