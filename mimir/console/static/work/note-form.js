import { mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { ROLE_NAMES, listed } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { amend, route } from "../lib/router.js";
import { Check, Chips, Field, useVersion } from "../ui/forms.js";
import { FormDialog, confirmDelete, openModal, toast } from "../ui/overlays.js";
import { useTasks } from "./tasks.js";
import { askIfTouching } from "./touched.js";

export const NOTE_KINDS = {
  research: "Research",
  planning: "Planning note",
  decision: "Decision",
  rule: "Rule",
};
export const NOTE = "id kind title text sharedWith tasks paths version updatedAt";
const CREATE = "noteCreate(note: NewNoteInput!, taskIds: [String!])";
const UPDATE = "noteUpdate(id: String!, patch: NotePatchInput!, expectedVersion: Int)";

export const editNote = (note) => openModal(html`<${NoteForm} note=${note} />`);

/** It informs these `tasks`, or as a rule binds them. */
export const newNote = ({ kind = "research", tasks = [] } = {}) =>
  openModal(html`<${NoteForm} blank=${{ kind, tasks, sharedWith: [], paths: [] }} />`);

export function deleteNote({ id, kind, title }) {
  const consequence =
    kind === "rule" ? "It binds no task from then on." : "It leaves every task that it informs.";
  confirmDelete(`Delete ${title}?`, consequence, async (confirmed) => {
    if (!confirmed) await askIfTouching({ noteDelete: { id } }, "Delete");
    await mutate("noteDelete(id: String!)", { id });
    amend({ note: null });
  });
}

function NoteForm({ note, blank }) {
  const draft = useDraft(note ? `note ${note.id}` : `new ${blank.kind} ${blank.tasks}`, note ?? blank);
  const { values, edited, bind } = draft;
  const againstVersion = useVersion(draft.version);
  const choices = useTasks().data ?? [];
  const isRule = values.kind === "rule";

  /** Only a rule has a scope. */
  function scoped({ tasks, paths, ...fields }) {
    return isRule ? { ...fields, tasks, paths: paths && listed(paths.join("\n")) } : fields;
  }
  async function create(confirmed) {
    if (isRule && !confirmed) await askIfTouching({ noteCreate: scoped(values) }, "Create");
    const { id } = await mutate(CREATE, { note: scoped(values), taskIds: values.tasks }, "id");
    if (route.get().page === "notes") amend({ note: id });
  }
  async function update(confirmed) {
    const noteUpdate = { id: note.id, patch: scoped(edited) };
    if (!confirmed) await askIfTouching({ noteUpdate }, "Save");
    await againstVersion((expectedVersion) => mutate(UPDATE, { ...noteUpdate, expectedVersion }));
    toast("Saved.");
  }
  const noun = isRule ? "rule" : "note";
  return html`
    <${FormDialog} kind="wide" title="${note ? "Edit" : "New"} ${noun}" action=${note ? "Save" : "Create"} draft=${draft}
      onSubmit=${note ? update : create}>
      <div class="two-thirds">
        <div class="fields">
          <${Field} label="Title" required autofocus ...${bind("title")} />
          <${Field} label="Text" rows="16" ...${bind("text")} />
        </div>
        <div class="fields">
          <${Field} label="Kind" options=${NOTE_KINDS} ...${bind("kind")} />
          ${(isRule || !note) && html`<${Chips} label="Tasks that it ${isRule ? "binds" : "informs"}" choices=${choices} ...${bind("tasks")} />`}
          ${
            isRule
              ? html`
              <${Field} label="Files that it binds" name="paths" rows="3" placeholder="src/prices/**" value=${values.paths.join("\n")}
                onChange=${(text) => draft.edit({ paths: text.split("\n") })}
                hint="With no tasks and no files, it binds every task. Workers and QC always read a rule." />`
              : html`<${Sharing} ...${bind("sharedWith")} />`
          }
        </div>
      </div>
    <//>`;
}

const Sharing = ({ value, onChange }) => html`
  <div class="field" role="group" aria-label="Shared with">
    <span>Shared with</span>
    ${["WORKER", "QC"].map(
      (role) => html`
      <${Check} label=${ROLE_NAMES[role]} value=${value.includes(role)}
        onChange=${(shared) => onChange([...value.filter((it) => it !== role), ...(shared ? [role] : [])])} />`,
    )}
    <small>Otherwise only the PM reads it.</small>
  </div>`;
