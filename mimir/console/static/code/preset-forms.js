// Saving a composition as a context preset, and loading one.
import { all, get, mutate } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { count, lines } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html, useState } from "../lib/preact.js";
import { go, link } from "../lib/router.js";
import { Check, Field } from "../ui/forms.js";
import { AskFirst, FormDialog, openModal, toast } from "../ui/overlays.js";
import { Loaded } from "../ui/states.js";
import { SELECTION, UPDATE, ownFiles, selectionOf } from "./composition.js";

const SAVE = "presetSave(name: String!, owner: OwnerInput, description: String, missing: OnMissing!)";
const loadPresets = () => all("presets", {}, `name description missing files { ${SELECTION} }`);

export const usePresets = () => useLoad(loadPresets, [], ["preset", "index", "plan"]);

/** Without an owner to copy, it makes an empty preset and opens it. */
export const savePreset = (owner, files = []) =>
  openModal(html`<${SaveForm} owner=${owner} files=${files} />`);
export const loadPreset = (composition, change) =>
  openModal(html`<${LoadForm} composition=${composition} change=${change} />`);

/** The function that puts a preset back as it was, unless it has been edited since this was called. */
async function undoing({ name, description, files }) {
  const owner = { kind: "preset", id: name };
  const { version } = await get("composition(owner: OwnerInput!)", { owner }, "version");
  return async () => {
    await mutate(UPDATE, { owner, change: { restore: files, expectedVersion: version } });
    await mutate(SAVE, { name, owner, description, missing: "keep" });
  };
}

function SaveForm({ owner, files }) {
  const draft = useDraft("preset", { name: owner?.kind === "preset" ? owner.id : "", missing: "keep" });
  const { values, bind } = draft;
  const name = values.name.trim();
  const missing = files.filter((file) => file.missing).length;
  async function save(confirmed) {
    const isItself = owner?.kind === "preset" && owner.id === name;
    const replaced = !isItself && (await loadPresets()).find((preset) => preset.name === name);
    if (replaced && !confirmed)
      throw new AskFirst(
        "Replace it",
        `There is a preset of that name already, with ${count(replaced.files.length, "file")}.`,
      );
    await mutate(SAVE, { ...values, name, owner });
    toast(`Saved the preset ${name}.`, { undo: replaced && (await undoing(replaced)) });
    if (!owner) go(link("composer", { kind: "preset", id: name }));
  }
  return html`
    <${FormDialog} title=${owner ? "Save as preset" : "New preset"} action="Save" draft=${draft} onSubmit=${save}>
      <${Field} label="Name" required autofocus ...${bind("name")} />
      <${Field} label="Description" rows="2" ...${bind("description")} />
      ${
        missing > 0 &&
        html`
        <${Field} label=${count(missing, "missing file")} options=${{ keep: "Keep in the preset", leave_out: "Leave out" }} ...${bind("missing")} />`
      }
    <//>`;
}

/** A file that is in both keeps its slices, inherited ones too, and gains the preset's. */
function together(composition, loaded) {
  const shown = new Map(composition.files.map((file) => [file.path, selectionOf(file)]));
  const files = new Map(ownFiles(composition).map((file) => [file.path, file]));
  for (const file of loaded) {
    const had = shown.get(file.path);
    const taken = new Set(had?.slices.map(lines));
    const slices = [...(had?.slices ?? []), ...file.slices.filter((slice) => !taken.has(lines(slice)))];
    files.set(file.path, { ...(had?.view === "custom" ? had : file), slices });
  }
  return [...files.values()];
}

function LoadForm({ composition, change }) {
  const own = ownFiles(composition);
  const state = usePresets();
  const [picked, setPicked] = useState();
  const [keeps, setKeeps] = useState(true);
  const preset = state.data?.find((it) => it.name === picked) ?? state.data?.[0];
  async function load() {
    const { files } = preset ?? (await loadPresets())[0] ?? {}; // the list may still be on its way
    if (!files) throw new Error("There is no preset to load.");
    return change({ restore: keeps ? together(composition, files) : files });
  }
  function draw(presets) {
    if (!presets.length)
      return html`<p class="muted">There are no presets yet. Choose some files, then save them as one.</p>`;
    const options = Object.fromEntries(
      presets.map((it) => [it.name, `${it.name} (${count(it.files.length, "file")})`]),
    );
    return html`
      <${Field} label="Preset" options=${options} value=${preset.name} onChange=${setPicked} hint=${preset.description} />
      ${own.length > 0 && html`<${Check} label="Keep the ${count(own.length, "file")} chosen already" value=${keeps} onChange=${setKeeps} />`}`;
  }
  return html`<${FormDialog} title="Load preset" action="Load" onSubmit=${load}><${Loaded} state=${state}>${draw}<//><//>`;
}
