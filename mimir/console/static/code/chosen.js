// The files of a composition, each with its view and its size.
import { count, lines, number } from "../lib/format.js";
import { html, useState } from "../lib/preact.js";
import { go } from "../lib/router.js";
import { Badge, Button, Segments, Table, useFirst } from "../ui/basics.js";
import { Chips } from "../ui/forms.js";
import { FormDialog, attempt, openModal } from "../ui/overlays.js";
import { Empty, Notice } from "../ui/states.js";
import { VIEWS } from "./composition.js";
import { useViewPresets } from "./view-presets.js";

export function ChosenFiles({ files, ...rest }) {
  const missing = files.filter((file) => file.missing);
  const [shown, more] = useFirst([...missing, ...files.filter((file) => !file.missing)], 100);
  const presets = useViewPresets().data ?? [];
  if (!files.length) {
    return html`<${Empty} icon="layers" title="No files are chosen"
      advice="Tick files or whole directories in the whitelist, or click a file to choose lines from it." />`;
  }
  return html`
    ${
      missing.length > 0 &&
      html`
      <${Notice} text="No longer on the whitelist: ${count(missing.length, "file")}. Re-path or remove what is red." />`
    }
    <${Table} headers=${["File", "View", ">Lines", ">Symbols", ">Tokens", ""]}>
      ${shown.map((file) => html`<${Row} key=${file.path} file=${file} presets=${presets} ...${rest} />`)}
    <//>
    ${more}`;
}

function Row({ file, presets, whitelist, inspect, change }) {
  const { path, view, slices, missing, inheritedFrom, size } = file;
  const put = (fields) => attempt(() => change({ put: [{ path, ...fields }] }));
  const own = change && !inheritedFrom;

  function onView(view) {
    put({ view });
    if (view === "custom" && !slices.length) go(inspect(path));
  }
  function onPreset({ target }) {
    put({ viewPreset: target.value });
    target.value = "";
  }
  const repath = () => openModal(html`<${Repath} path=${path} whitelist=${whitelist} change=${change} />`);
  return html`
    <tr class="chosen ${missing ? "missing" : ""}">
      <td class="path">
        ${missing ? path : html`<a href=${inspect(path)}>${path}</a>`}
        ${inheritedFrom && html`<${Badge}>From ${inheritedFrom}<//>`}
        ${
          view === "custom" &&
          slices.map(
            (slice) => html`
          <${Badge} tone=${slice.lost ? "bad" : "accent"} title=${slice.comment}>${lines(slice)} ${slice.lost ? "lost" : slice.tag}<//>`,
          )
        }
      </td>
      <td>
        <div class="view">
          ${missing && html`<${Badge} tone="bad">Missing<//>${own && html`<${Button} onClick=${repath}>Re-path<//>`}`}
          ${!missing && html`<${Segments} label="View of ${path}" options=${VIEWS} value=${view} disabled=${!change} onChange=${onView} />`}
          ${
            !missing &&
            presets.length > 0 &&
            html`
            <select aria-label="View preset for ${path}" onChange=${onPreset}>
              <option value="">Preset</option>
              ${presets.map(({ name }) => html`<option value=${name}>${name}</option>`)}
            </select>`
          }
        </div>
      </td>
      ${Object.values(size).map((value) => html`<td class="numeric">${!missing && number(value)}</td>`)}
      <td class="numeric">
        ${!missing && html`<${Button} kind="quiet" icon="scissors" label="Slices of ${path}" href=${inspect(path)} />`}
        ${own && html`<${Button} kind="quiet" icon="x" label="Remove ${path}" onClick=${() => attempt(() => change({ remove: [path] }))} />`}
      </td>
    </tr>`;
}

function Repath({ path, whitelist, change }) {
  const [picked, setPicked] = useState([]);
  const alike = (file) => file.path.split("/").at(-1) === path.split("/").at(-1);
  const choices = whitelist.toSorted((a, b) => alike(b) - alike(a)).map((file) => ({ id: file.path }));
  function move() {
    if (!picked.length) throw new Error("Choose a file from the whitelist.");
    return change({ move: [{ path, to: picked[0] }] });
  }
  return html`
    <${FormDialog} title="Re-path ${path}" action="Re-path" onSubmit=${move}>
      <p class="muted">It keeps its view, and its slices follow their code.</p>
      <${Chips} label="New path" choices=${choices} value=${picked} onChange=${(paths) => setPicked(paths.slice(-1))} />
    <//>`;
}
