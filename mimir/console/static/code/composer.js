// Chooses the files that a task, a conversation or a preset shows.
import { all } from "../lib/api.js";
import { words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, go, here, link } from "../lib/router.js";
import { isPlanner } from "../lib/session.js";
import { Badge, Button, Page, Segments, Stat } from "../ui/basics.js";
import { Picker } from "../ui/forms.js";
import { attempt } from "../ui/overlays.js";
import { Empty, Loaded } from "../ui/states.js";
import { loadSummaries } from "../work/summaries.js";
import { ChosenFiles } from "./chosen.js";
import { useComposition } from "./composition.js";
import { Inspector, Undo } from "./inspector.js";
import { loadPreset, savePreset } from "./preset-forms.js";
import { Preview } from "./preview.js";
import { NotIndexed, Tree, useWhitelist } from "./tree.js";
import { applyViewPreset } from "./view-presets.js";

const OWNERS = {
  task: async () => (await loadSummaries()).list,
  conversation: () => all("conversations", {}, "id title"),
  preset: () => all("presets", {}, "id: name title: description"),
};

export default function Composer({ params }) {
  const kinds = Object.keys(OWNERS).filter((kind) => kind !== "preset" || isPlanner());
  const kind = kinds.includes(params.kind) ? params.kind : "task";
  const owners = useLoad(OWNERS[kind], [kind], [`${kind}_created`, "preset", "plan"]);
  const whitelist = useWhitelist();
  const tools = html`
    <${Segments} label="Compose for" options=${Object.fromEntries(kinds.map((it) => [it, words(it)]))} value=${kind}
      onChange=${(kind) => go(link("composer", { kind }))} />
    <${Picker} label="Choose a ${kind}" choices=${owners.data ?? []} onPick=${(id) => go(here({ id }))} />`;

  function draw(choices) {
    const id = params.id ?? choices[0]?.id;
    if (!id) {
      return html`<${Empty} icon="layers" title="There is no ${kind} to compose for"
        advice="Files are chosen for a task, a conversation or a preset. Make one first." />`;
    }
    const title = choices.find((choice) => choice.id === id)?.title;
    return html`<${Workspace} key="${kind} ${id}" owner=${{ kind, id }} title=${title} whitelist=${whitelist} params=${params} />`;
  }
  return html`<${Page} title="Composer" tools=${tools} fill><${Loaded} state=${owners}>${draw}<//><//>`;
}

function Workspace({ owner, title, whitelist, params }) {
  const { state, chosen, change, undo, busy } = useComposition(owner);
  const edit = (isPlanner() || owner.kind === "conversation") && change;
  const inspect = (path) => here({ id: owner.id, path });
  const tab = params.tab === "preview" ? "preview" : "files";

  function choose(paths, wanted) {
    const changing = paths.filter((path) => chosen.has(path) !== wanted);
    attempt(() => change(wanted ? { put: changing.map((path) => ({ path })) } : { remove: changing }));
  }
  const tree = (files) =>
    files.length
      ? html`<${Tree} files=${files} hrefOf=${inspect} chosen=${edit && state.data && chosen} onChoose=${choose} />`
      : html`<${NotIndexed} />`;
  const draw = (composition) => html`
    <header class="title">
      <h2><span class="id">${owner.id}</span> ${title}</h2>
      ${busy && html`<${Badge} tone="accent" role="status">Measuring…<//>`}
      ${
        isPlanner() &&
        html`
        <${Button} icon="folder" onClick=${() => loadPreset(composition, change)}>Load preset<//>
        <${Button} icon="bookmark" onClick=${() => savePreset(owner, composition.files)}>Save as preset<//>`
      }
    </header>
    <div class="stats" aria-busy=${busy}>
      <${Stat} label="Files" value=${composition.files.length} />
      ${Object.entries(composition.total).map(([name, value]) => html`<${Stat} label=${words(name)} value=${value} />`)}
    </div>
    <div class="actions">
      <${Segments} label="Show" options=${{ files: "Files", preview: "Preview" }} value=${tab}
        onChange=${(tab) => amend({ id: owner.id, tab })} />
      <div class="actions last">
        ${edit && html`<${Undo} undo=${undo} />`}
        ${
          tab === "files" &&
          edit &&
          chosen.size > 0 &&
          html`
          ${isPlanner() && html`<${Button} kind="quiet" onClick=${() => applyViewPreset(composition, change)}>Apply a view preset<//>`}
          <${Button} kind="quiet" onClick=${() => attempt(() => change({ clear: true }), "Removed. Undo brings them back.")}>Remove all<//>`
        }
      </div>
    </div>
    ${
      tab === "preview"
        ? html`<${Preview} owner=${owner} composition=${composition} params=${params} />`
        : html`<${ChosenFiles} files=${composition.files} whitelist=${whitelist.data ?? []} inspect=${inspect} change=${edit} />`
    }
    ${
      params.path &&
      html`
      <${Inspector} key=${params.path} owner=${owner} path=${params.path} change=${edit} undo=${undo} busy=${busy}
        selection=${composition.files.find((file) => file.path === params.path)} />`
    }`;
  return html`
    <div class="split">
      <${Loaded} state=${whitelist}>${tree}<//>
      <div class="detail"><${Loaded} state=${state}>${draw}<//></div>
    </div>`;
}
