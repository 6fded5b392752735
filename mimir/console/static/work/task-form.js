import { all, get, mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { go } from "../lib/router.js";
import { isPlanner } from "../lib/session.js";
import { Button } from "../ui/basics.js";
import { Check, Chips, Field, useVersion } from "../ui/forms.js";
import { FormDialog, attempt, openModal, toast } from "../ui/overlays.js";
import { Empty } from "../ui/states.js";
import { PRIORITIES, taskLink, useTasks } from "./tasks.js";
import { askIfTouching } from "./touched.js";

const BLANK = { priority: "medium", maxRetries: 2, dependencies: [], files: [], notes: [] };
const FIELDS = `id version title description requirements verificationCriteria shareCriteria priority parent
  dependencies files notes workerRole qcRole maxRetries allowEmpty`;
const UPDATE = "taskUpdate(id: String!, patch: TaskPatchInput!, expectedVersion: Int)";

export const NewTaskButton = () =>
  isPlanner() &&
  html`
  <${Button} kind="primary" icon="plus" onClick=${() => openModal(html`<${TaskForm} />`)}>New task<//>`;

export const NoTasks = () => html`
  <${Empty} icon="kanban" title="This project has no tasks yet"
    advice="Load a plan with \`mimir import PLAN\`, or try the sample with \`mimir demo\`. Tasks appear here as they are added." />`;

/** With `retry`, saving also sends the task back to the agents. */
export function editTask(id, { retry } = {}) {
  return attempt(async () => {
    const task = await get("task(id: String!)", { id }, FIELDS);
    openModal(html`<${TaskForm} task=${task} retry=${retry} />`);
  });
}

/** What was typed, as the API takes it. */
function cleaned(draft) {
  const fields = { ...draft };
  for (const name of ["id", "workerRole", "qcRole"])
    if (name in fields) fields[name] = fields[name].trim() || null;
  if ("files" in fields) fields.files = fields.files.map((path) => path.trim()).filter(Boolean);
  if ("maxRetries" in fields) fields.maxRetries = Number(fields.maxRetries);
  return fields;
}

function TaskForm({ task, retry }) {
  const draft = useDraft(task ? `task ${task.id}` : "new task", task ?? BLANK);
  const { values, edited, bind } = draft;
  const againstVersion = useVersion(draft.version);
  const others = (useTasks().data ?? []).filter(({ id }) => id !== task?.id);
  const notes = useLoad(() => all("notes", {}, "id title"), []).data ?? [];

  async function create() {
    const { id } = await mutate("taskCreate(task: NewTaskInput!)", { task: cleaned(edited) }, "id");
    go(taskLink(id));
  }
  async function update(confirmed) {
    const taskUpdate = { id: task.id, patch: cleaned(edited) };
    if (!confirmed) await askIfTouching({ taskUpdate }, "Save", retry && task.id);
    await againstVersion((expectedVersion) => mutate(UPDATE, { ...taskUpdate, expectedVersion }));
    if (retry) await mutate("taskRetry(id: String!)", { id: task.id });
    toast(`Saved ${task.id}.`);
  }
  return html`
    <${FormDialog} kind="wide" title=${task ? `Edit ${task.id}` : "New task"} onSubmit=${task ? update : create}
      draft=${draft} action=${retry ? "Save and retry" : task ? "Save" : "Create"}>
      <div class="two-thirds">
        <div class="fields">
          <${Field} label="Title" required autofocus ...${bind("title")} />
          <${Field} label="Description" rows="3" ...${bind("description")} />
          <${Field} label="Requirements" rows="6" ...${bind("requirements")} />
          <${Field} label="Verification criteria" rows="3" ...${bind("verificationCriteria")} />
          <${Check} label="Workers may read the criteria" ...${bind("shareCriteria")} />
          <${Field} label="Files that it will change" name="files" rows="2" placeholder="One path a line" spellcheck=${false}
            value=${values.files.join("\n")} onChange=${(text) => bind("files").onChange(text.split("\n"))} />
        </div>
        <div class="fields">
          ${!task && html`<${Field} label="Id" placeholder="The next free number" ...${bind("id")} />`}
          <div class="pair">
            <${Field} label="Priority" options=${Object.fromEntries(PRIORITIES.map((name) => [name, words(name)]))}
              ...${bind("priority")} />
            <${Field} label="Retries" type="number" min="0" max="1000" required ...${bind("maxRetries")} />
          </div>
          <${Chips} label="Parent" name="parent" choices=${others} value=${values.parent ? [values.parent] : []}
            onChange=${(ids) => bind("parent").onChange(ids.at(-1) ?? null)} />
          <${Chips} label="Depends on" choices=${others} ...${bind("dependencies")} />
          <${Chips} label="Research and notes" choices=${notes} ...${bind("notes")} />
          <div class="pair">
            <${Field} label="Worker role" placeholder="Any" ...${bind("workerRole")} />
            <${Field} label="QC role" placeholder="Any" ...${bind("qcRole")} />
          </div>
          <${Check} label="It may change no file" ...${bind("allowEmpty")} />
        </div>
      </div>
    <//>`;
}
