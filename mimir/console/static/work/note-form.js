import { mutate } from "../lib/api.js";
import { ROLE_NAMES } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { amend, route } from "../lib/router.js";
import { Check, Chips, Field, useDraft, useVersion } from "../ui/forms.js";
import { FormDialog, openModal, toast } from "../ui/overlays.js";
import { useTaskNames } from "./tasks.js";

export const NOTE_KINDS = {
  research: "Research",
  planning: "Planning note",
  decision: "Decision",
  rule: "Rule",
};
const CREATE = "noteCreate(note: NewNoteInput!, taskIds: [String!])";
const UPDATE = "noteUpdate(id: String!, patch: NotePatchInput!, expectedVersion: Int)";

/** Without a note it makes one, which informs `taskIds`. */
export const editNote = (note, taskIds = []) =>
  openModal(html`<${NoteForm} note=${note} taskIds=${taskIds} />`);

function NoteForm({ note, taskIds }) {
  const { values, edited, bind } = useDraft(note ?? { kind: "research", sharedWith: [], taskIds });
  const againstVersion = useVersion(note?.version);
  const tasks = useTaskNames().data ?? [];

  async function create() {
    const { taskIds, ...fields } = values;
    const { id } = await mutate(CREATE, { note: fields, taskIds }, "id");
    if (route.get().page === "notes") amend({ note: id });
  }
  async function update() {
    await againstVersion((expectedVersion) =>
      mutate(UPDATE, { id: note.id, patch: edited, expectedVersion }),
    );
    toast("Saved.");
  }
  function share(role, shared) {
    const others = values.sharedWith.filter((it) => it !== role);
    bind("sharedWith").onChange(shared ? [...others, role] : others);
  }
  return html`
    <${FormDialog} kind="wide" title=${note ? "Edit note" : "New note"} action=${note ? "Save" : "Create"}
      onSubmit=${note ? update : create}>
      <div class="two-thirds">
        <div class="fields">
          <${Field} label="Title" required autofocus ...${bind("title")} />
          <${Field} label="Text" rows="16" ...${bind("text")} />
        </div>
        <div class="fields">
          <${Field} label="Kind" options=${NOTE_KINDS} ...${bind("kind")} />
          ${!note && html`<${Chips} label="Tasks that it informs" choices=${tasks} ...${bind("taskIds")} />`}
          <div class="field" role="group" aria-label="Shared with">
            <span>Shared with</span>
            ${["WORKER", "QC"].map(
              (role) => html`
              <${Check} label=${ROLE_NAMES[role]} value=${values.sharedWith.includes(role)}
                onChange=${(shared) => share(role, shared)} />`,
            )}
            <small>${values.kind === "rule" ? "Both always read a rule." : "Otherwise only the PM reads it."}</small>
          </div>
        </div>
      </div>
    <//>`;
}
