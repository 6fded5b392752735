// Editing a view preset, and giving its view to many files at once.
import { all, mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { count, matcher } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html, useState } from "../lib/preact.js";
import { isPlanner } from "../lib/session.js";
import { Button } from "../ui/basics.js";
import { Field } from "../ui/forms.js";
import { AskFirst, FormDialog, openModal, toast } from "../ui/overlays.js";
import { Loaded } from "../ui/states.js";
import { BASES, VIEWS } from "./composition.js";

const load = () => all("viewPresets", {}, "name pattern view base slices { startLine endLine tag comment }");

const saveViewPreset = (preset) => mutate("viewPresetSave(preset: ViewPresetInput!)", { preset });
export const useViewPresets = () => useLoad(async () => (isPlanner() ? load() : []), [], ["view", "plan"]);
export const editViewPreset = (preset) => openModal(html`<${EditForm} preset=${preset} />`);
export const applyViewPreset = ({ files }, change) =>
  openModal(html`<${ApplyForm} files=${files.filter((file) => !file.missing)} change=${change} />`);

function EditForm({ preset }) {
  const draft = useDraft(
    `view preset ${preset?.name ?? ""}`,
    preset ?? { view: "sig", base: "sig", slices: [] },
  );
  const { values, bind } = draft;
  async function save(confirmed) {
    const name = values.name.trim();
    const replaced = (await load()).find((it) => it.name === name);
    if (replaced && !preset && !confirmed)
      throw new AskFirst("Replace it", "There is a view preset of that name already.");
    const slices = values.slices.map((it) => ({
      ...it,
      startLine: +it.startLine,
      endLine: +(it.endLine || it.startLine),
    }));
    await saveViewPreset({ ...values, name, slices, pattern: values.pattern || null });
    toast(`Saved ${name}.`, { undo: replaced && (() => saveViewPreset(replaced)) });
  }
  const addSlice = () => draft.edit({ view: "custom", slices: [...values.slices, {}] });
  return html`
    <${FormDialog} kind="wide" title=${preset ? "Edit view preset" : "New view preset"} action="Save" draft=${draft} onSubmit=${save}>
      <${Field} label="Name" required autofocus disabled=${Boolean(preset)} ...${bind("name")} />
      <${Field} label="Pattern" placeholder="*.py" hint="Files that match start with this view. Without one, it is chosen by name." ...${bind("pattern")} />
      <div class="pair">
        <${Field} label="View" options=${VIEWS} ...${bind("view")} />
        ${values.view === "custom" && html`<${Field} label="Besides its slices, show" options=${BASES} ...${bind("base")} />`}
      </div>
      <${Slices} ...${bind("slices")} />
      <div><${Button} icon="plus" onClick=${addSlice}>Add slice<//></div>
    <//>`;
}

const Slices = ({ value: slices, onChange }) =>
  slices.map((slice, n) => {
    const bind = (name) => ({
      value: slice[name],
      onChange: (value) => onChange(slices.with(n, { ...slice, [name]: value })),
    });
    return html`
      <div class="slice-row" role="group" aria-label="Slice ${n + 1}">
        <${Field} label="First line" type="number" min="1" required ...${bind("startLine")} />
        <${Field} label="Last line" type="number" min=${slice.startLine || 1} ...${bind("endLine")} />
        <${Field} label="Tag" ...${bind("tag")} />
        <${Field} label="Comment" ...${bind("comment")} />
        <${Button} icon="x" label="Remove slice ${n + 1}" onClick=${() => onChange(slices.toSpliced(n, 1))} />
      </div>`;
  });

function ApplyForm({ files, change }) {
  const state = useViewPresets();
  const [picked, setPicked] = useState();
  const [filter, setFilter] = useState("");
  const shown = picked ?? state.data?.[0]?.name;
  const matches = matcher(filter);
  const paths = files.map(({ path }) => path).filter((path) => matches(path));
  async function apply() {
    const viewPreset = shown ?? (await load())[0]?.name; // the list may still be on its way
    if (!viewPreset || !paths.length) throw new Error("There is nothing to apply.");
    return change({ put: paths.map((path) => ({ path, viewPreset })) });
  }
  const draw = (presets) =>
    presets.length
      ? html`
        <${Field} label="View preset" options=${Object.fromEntries(presets.map(({ name }) => [name, name]))}
          value=${shown} onChange=${setPicked} />
        <${Field} label="Only paths that hold" placeholder="tests/ .py" value=${filter} onChange=${setFilter}
          hint="${count(paths.length, "chosen file")} will take its view, and keep the slices that they have." />`
      : html`<p class="muted">There are no view presets yet. Make one under Presets.</p>`;
  return html`<${FormDialog} title="Apply a view preset" action="Apply" onSubmit=${apply}><${Loaded} state=${state}>${draw}<//><//>`;
}
