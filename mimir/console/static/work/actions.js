// What the PM can do with a task, by where it stands.
import { mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { listed } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { Button } from "../ui/basics.js";
import { Field } from "../ui/forms.js";
import { FormDialog, attempt, openModal, toast } from "../ui/overlays.js";
import { Prose } from "../ui/prose.js";
import { deferTask, deleteTask, markDone, revertTask } from "./endings.js";
import { editTask } from "./task-form.js";
import { isSettled } from "./tasks.js";

const among =
  (...statuses) =>
  (task) =>
    statuses.includes(task.status);
export const awaitsApproval = (task) => task.status === "in_review" && task.stage === "approval";

// One that `asks` opens a form, whose text is the mutation's second argument.
const ACTIONS = [
  { label: "Accept", done: "Accepted", primary: true, when: among("proposed"), field: "taskAccept" },
  { label: "Approve", done: "Approved", primary: true, when: awaitsApproval, field: "taskApprove" },
  {
    label: "Answer",
    done: "Answered",
    primary: true,
    when: among("needs_pm"),
    field: "taskRetry",
    asks: {
      name: "answer",
      label: "Your answer",
      required: true,
      hint: "The next agent gets it as feedback.",
    },
  },
  {
    label: "Decline",
    done: "Declined",
    when: awaitsApproval,
    field: "taskDecline",
    asks: { name: "feedback", label: "What must change", required: true, hint: "It goes back to a worker." },
  },
  { label: "Revise", when: among("needs_pm"), run: ({ id }) => editTask(id, { retry: true }) },
  { label: "Retry", done: "Retried", when: among("needs_pm"), field: "taskRetry" },
  { label: "Reopen", done: "Reopened", when: among("deferred", "done", "cancelled"), field: "taskRetry" },
  { label: "Edit", when: (task) => task.status !== "needs_pm", run: ({ id }) => editTask(id) },
  { label: "Revert", when: among("done"), run: revertTask },
  {
    label: "Stop",
    done: "Stopped",
    when: (task) => task.holder,
    field: "taskStop",
    asks: { name: "reason", label: "Reason", hint: "Its agent loses the lease, and the task waits for you." },
  },
  {
    label: "Split",
    done: "Split",
    when: among("pending", "needs_pm"),
    field: "taskSplit",
    asks: {
      name: "subtasks",
      label: "Subtasks",
      required: true,
      hint: "One title a line.",
      type: "[NewTaskInput!]!",
      parse: (text) => listed(text).map((title) => ({ title })),
    },
  },
  { label: "Mark done", when: (task) => !isSettled(task), run: markDone },
  { label: "Defer", when: among("pending", "needs_pm", "proposed"), run: deferTask },
  {
    label: "Cancel task",
    done: "Cancelled",
    danger: true,
    when: (task) => !isSettled(task),
    field: "taskCancel",
    asks: {
      name: "reason",
      label: "Reason",
      hint: "Its open subtasks are cancelled too. Dependents stop waiting.",
    },
  },
  { label: "Delete", when: () => true, run: deleteTask },
];

function start(action, task) {
  if (action.run) return action.run(task);
  if (action.asks) return openModal(html`<${Question} action=${action} task=${task} />`);
  return attempt(() => mutate(`${action.field}(id: String!)`, { id: task.id }), `${action.done} ${task.id}.`);
}

export const Actions = ({ task }) => html`
  <div class="actions">
    ${ACTIONS.filter((action) => action.when(task)).map(
      (action) => html`
      <${Button} key=${action.label} kind=${action.primary ? "primary" : ""} onClick=${() => start(action, task)}>
        ${action.label}
      <//>`,
    )}
  </div>`;

function Question({ action, task }) {
  const draft = useDraft(`${action.label} ${task.id}`, { [action.asks.name]: "" });
  const { name, type = "String!", parse = String, ...field } = action.asks;
  async function submit() {
    await mutate(`${action.field}(id: String!, ${name}: ${type})`, {
      id: task.id,
      [name]: parse(draft.values[name]),
    });
    toast(`${action.done} ${task.id}.`);
  }
  return html`
    <${FormDialog} title="${action.label}: ${task.title}" action=${action.label} danger=${action.danger} draft=${draft} onSubmit=${submit}>
      ${task.question && html`<blockquote><${Prose} text=${task.question} /></blockquote>`}
      <${Field} rows="4" autofocus ...${draft.bind(name)} ...${field} />
    <//>`;
}
