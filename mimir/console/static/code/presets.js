import { mutate } from "../lib/api.js";
import { lines, number } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { link } from "../lib/router.js";
import { Badge, Button, Page, Section, Table } from "../ui/basics.js";
import { confirmDelete } from "../ui/overlays.js";
import { Empty, Loaded } from "../ui/states.js";
import { VIEWS } from "./composition.js";
import { savePreset, usePresets } from "./preset-forms.js";
import { editViewPreset, useViewPresets } from "./view-presets.js";

const Delete = ({ field, name }) => html`
  <${Button} kind="quiet" icon="trash" label="Delete ${name}" onClick=${() =>
    confirmDelete(`Delete ${name}?`, "What was composed from it stays as it is.", () =>
      mutate(`${field}(name: String!)`, { name }),
    )} />`;

export default function Presets() {
  return html`
    <${Page} title="Presets">
      <div class="narrow">
        <${Section} title="Context presets" tools=${html`<${Button} icon="plus" onClick=${() => savePreset()}>New preset<//>`}>
          <${Loaded} state=${usePresets()}>${contextPresets}<//>
        <//>
        <${Section} title="View presets" tools=${html`<${Button} icon="plus" onClick=${() => editViewPreset()}>New view preset<//>`}>
          <${Loaded} state=${useViewPresets()}>${viewPresets}<//>
        <//>
      </div>
    <//>`;
}

const none = (title, advice) =>
  html`<div class="panel"><${Empty} icon="bookmark" title=${title} advice=${advice} /></div>`;

function contextPresets(presets) {
  if (!presets.length)
    return none(
      "No context presets yet",
      "One keeps files, views and slices under a name, to load into any task.",
    );
  return html`
    <${Table} headers=${["Name", "Description", ">Files", ""]}>
      ${presets.map(
        ({ name, description, files, missing }) => html`
        <tr key=${name}>
          <td><a class="link" href=${link("composer", { kind: "preset", id: name })}>${name}</a></td>
          <td>${description}</td>
          <td class="numeric">
            ${missing.length > 0 && html`<${Badge} tone="bad" title=${missing.join("\n")}>${number(missing.length)} missing<//>`} ${number(files.length)}
          </td>
          <td class="numeric"><${Delete} field="presetDelete" name=${name} /></td>
        </tr>`,
      )}
    <//>`;
}

function viewPresets(presets) {
  if (!presets.length)
    return none(
      "No view presets yet",
      "One gives a type of file its default view, such as signatures for `*.py`.",
    );
  return html`
    <${Table} headers=${["Name", "Pattern", "View", ""]}>
      ${presets.map(
        (preset) => html`
        <tr key=${preset.name}>
          <td>${preset.name}</td>
          <td class="path">${preset.pattern}</td>
          <td>${VIEWS[preset.view]} <span class="id">${preset.slices.map(lines).join(", ")}</span></td>
          <td class="numeric">
            <${Button} kind="quiet" icon="pencil" label="Edit ${preset.name}" onClick=${() => editViewPreset(preset)} />
            <${Delete} field="viewPresetDelete" name=${preset.name} />
          </td>
        </tr>`,
      )}
    <//>`;
}
