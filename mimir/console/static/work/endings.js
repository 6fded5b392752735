// The ways that the PM ends a task by hand, or undoes it.
import { get, mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { count } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { amend, route } from "../lib/router.js";
import { Field } from "../ui/forms.js";
import { AskFirst, FormDialog, attempt, confirmDelete, openModal, toast } from "../ui/overlays.js";
import { Notice } from "../ui/states.js";
import { level } from "./selection.js";
import { loadSummaries } from "./summaries.js";
import { TaskList, isSettled, useTasks } from "./tasks.js";

export const markDone = (task) => openModal(html`<${DoneForm} task=${task} />`);
export const revertTask = (task) => openModal(html`<${RevertForm} task=${task} />`);

export const deferTask = ({ id }) =>
  attempt(
    () => mutate("taskUpdate(id: String!, patch: TaskPatchInput!)", { id, patch: { status: "deferred" } }),
    `Deferred ${id}. Reopen brings it back.`,
  );

export const deleteTask = ({ id, title }) =>
  attempt(async () => {
    const { list, byId } = await loadSummaries();
    const { subtasks } = level(list, byId.get(id).parent).find((task) => task.id === id);
    const withThem = subtasks.length ? `, and so do its ${count(subtasks.length, "subtask")}` : "";
    const instead = isSettled(byId.get(id)) ? "" : " Cancelling it instead keeps them.";
    const consequence = `It goes for good, with its attempts${withThem}.${instead}`;
    confirmDelete(`Delete ${title}?`, consequence, async () => {
      await mutate("taskDelete(id: String!, recursive: Boolean!)", { id, recursive: subtasks.length > 0 });
      if (route.get().params.task === id) amend({ task: null, tab: null });
      toast(`Deleted ${id}.`);
    });
  });

function DoneForm({ task: { id, title } }) {
  const draft = useDraft(`done ${id}`);
  const [hasChange, setHasChange] = useState(false);
  const { output, fate } = draft.values;
  const open = (useTasks().data ?? []).filter((task) => task.parent === id && !isSettled(task));
  async function submit() {
    const merge = hasChange ? fate === "merge" : null;
    try {
      await mutate("taskClose(id: String!, output: String, merge: Boolean)", {
        id,
        output: output || null,
        merge,
      });
    } catch (error) {
      if (error.field !== "merge") throw error;
      setHasChange(true);
      throw new Error("It has a change that is not merged. Say what becomes of that.");
    }
    toast(merge ? `${id} is done once \`mimir work\` has merged it.` : `Marked ${id} done.`);
  }
  const fates = { "": "Choose…", merge: "Merge it", leave: "Leave it out" };
  return html`
    <${FormDialog} title="Mark done: ${title}" action="Mark done" draft=${draft} onSubmit=${submit}>
      ${open.length > 0 && html`<${Notice} tone="warn" text="This leaves ${count(open.length, "subtask")} open." />`}
      <${Field} label="What was done" rows="3" autofocus hint="The tasks that depend on it are told." ...${draft.bind("output")} />
      ${hasChange && html`<${Field} label="Its change" required options=${fates} ...${draft.bind("fate")} />`}
    <//>`;
}

function RevertForm({ task: { id, title } }) {
  const draft = useDraft(`revert ${id}`, { reason: "" });
  async function submit(confirmed) {
    const builtOn = confirmed ? [] : await get("taskBuiltOn(id: String!)", { id });
    if (builtOn.length)
      throw new AskFirst("Revert anyway", html`<h3>Built on it</h3><${TaskList} ids=${builtOn} />`);
    await mutate("taskRevert(id: String!, reason: String!)", { id, ...draft.values });
    toast(`\`mimir work\` will take ${id} off the branch.`);
  }
  return html`
    <${FormDialog} title="Revert: ${title}" action="Revert" danger draft=${draft} onSubmit=${submit}>
      <${Field} label="Reason" rows="3" autofocus hint="Its next worker reads it." ...${draft.bind("reason")} />
    <//>`;
}
