// The slice inspector: chooses the lines of one file that are always shown.
import { useDraft } from "../lib/drafts.js";
import { count, lines } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { go, here } from "../lib/router.js";
import { Badge, Button, Section, Segments } from "../ui/basics.js";
import { Field, Picker } from "../ui/forms.js";
import { Dialog, attempt } from "../ui/overlays.js";
import { Loaded } from "../ui/states.js";
import { BASES, VIEWS } from "./composition.js";
import { Legend, Source, useFile } from "./source.js";

export const Undo = ({ undo }) =>
  html`<${Button} kind="quiet" icon="undo-2" disabled=${!undo} onClick=${() => attempt(undo, "Undone.")}>Undo<//>`;

export function Inspector({ owner, path, selection, change, undo, busy }) {
  const state = useFile(path);
  const close = () => go(here({ path: null }));
  const put = change && ((fields) => change({ put: [{ path, ...fields }] }));
  return html`
    <${Dialog} label="Slices of ${path}" kind="inspector" holdsInput onClose=${close}>
      <div class="bar">
        <h2 class="mono">${path}</h2>
        <div class="actions">
          ${state.data && html`<${Legend} sizes=${state.data.sizes} />`}
          ${change && html`<${Undo} undo=${undo} />`}
          <${Button} onClick=${close}>Done<//>
        </div>
      </div>
      <${Loaded} state=${state}>${(file) => html`<${Slicer} owner=${owner} file=${file} selection=${selection} put=${put} busy=${busy} />`}<//>
    <//>`;
}

function Slicer({ owner, file, selection, put, busy }) {
  const { values, edit, replace, bind } = useDraft(`slice ${owner.kind} ${owner.id} ${file.path}`);
  const { editing, ...draft } = values; // `editing` is the range of the slice that the draft will replace
  const slices = selection?.slices ?? [];
  const without = (range) => slices.filter((slice) => lines(slice) !== range);
  const last = file.sizes.full.lines;
  const range = { startLine: Number(draft.startLine), endLine: Number(draft.endLine || draft.startLine) };
  const valid = range.startLine >= 1 && range.startLine <= range.endLine && range.endLine <= last;

  function save(event) {
    event.preventDefault();
    attempt(async () => {
      const slice = { ...range, tag: draft.tag, comment: draft.comment };
      await put(editing ? { slices: [...without(editing), slice] } : { addSlices: [slice] });
      replace({});
    });
  }
  function startEditing(slice) {
    const saved = slices.find((it) => lines(it) === editing);
    const isTyped = ["tag", "comment"].some((name) => draft[name] && draft[name] !== saved?.[name]);
    if (!isTyped || confirm("Discard the slice that you have not saved?"))
      replace({ ...slice, editing: lines(slice) });
  }
  const symbols = file.symbols.map((symbol) => ({ id: lines(symbol), title: symbol.name }));
  const onSymbol = (id) => edit(file.symbols.find((symbol) => lines(symbol) === id));
  return html`
    <div class="slicer">
      <${Source} file=${file} slices=${slices} selected=${valid ? range : null} onSelect=${put && edit} />
      <aside>
        ${
          put &&
          html`
          <form class="fields" onSubmit=${save}>
            <p class="muted">Drag over lines, type their numbers, or choose a symbol.</p>
            ${symbols.length > 0 && html`<${Picker} label="Find a symbol" choices=${symbols} onPick=${onSymbol} />`}
            <div class="pair">
              <${Field} label="First line" type="number" min="1" max=${last} required ...${bind("startLine")} />
              <${Field} label="Last line" type="number" min=${draft.startLine || 1} max=${last} ...${bind("endLine")} />
            </div>
            <${Field} label="Tag" ...${bind("tag")} />
            <${Field} label="Comment" rows="2" placeholder="The agent reads it beside the code" ...${bind("comment")} />
            <${Button} type="submit" kind="primary" disabled=${busy}>${editing ? "Save slice" : "Add slice"}<//>
            ${editing && html`<${Button} onClick=${() => replace({})}>Leave it as it is<//>`}
          </form>`
        }
        ${
          selection &&
          html`
          <${Section} title="Slices" tools=${html`<small>${VIEWS[selection.view]} view, ${count(selection.size.tokens, "token")}</small>`}>
            <ul class="rows">
              ${slices.map(
                (slice) => html`
                <li>
                  <div>
                    <span class="mono">${lines(slice)}</span> ${slice.tag && html`<${Badge} tone="accent">${slice.tag}<//>`}
                    ${slice.lost && html`<${Badge} tone="bad">Its code is gone<//>`}
                    <p class="muted">${slice.comment}</p>
                  </div>
                  ${
                    put &&
                    html`
                    <${Button} kind="quiet" icon="pencil" label="Edit slice ${lines(slice)}"
                      onClick=${() => startEditing(slice)} />
                    <${Button} kind="quiet" icon="x" label="Remove slice ${lines(slice)}" disabled=${busy}
                      onClick=${() => attempt(() => put({ slices: without(lines(slice)) }))} />`
                  }
                </li>`,
              )}
              ${!slices.length && html`<li class="muted">None yet.</li>`}
            </ul>
          <//>
          <${Section} title="Besides its slices, show">
            <${Segments} label="Base" options=${BASES} value=${selection.view === "custom" && selection.base} disabled=${!put}
              onChange=${(base) => attempt(() => put({ base }))} />
          <//>`
        }
      </aside>
    </div>`;
}
