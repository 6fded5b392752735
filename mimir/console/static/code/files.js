import { get } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { listed } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, here, link } from "../lib/router.js";
import { isPlanner } from "../lib/session.js";
import { Button, Page, Section, Stat, Table, Time, useFirst } from "../ui/basics.js";
import { Field } from "../ui/forms.js";
import { FormDialog, openModal, toast } from "../ui/overlays.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { Provenance } from "./provenance.js";
import { Rescan, requestScan } from "./rescan.js";
import { Legend, Source, useFile } from "./source.js";
import { NotIndexed, Tree, useWhitelist } from "./tree.js";

const FIELDS =
  "root include exclude fileCount lineCount symbolCount indexedAt complete rescan rescanAt skipped { path reason }";
const REASONS = {
  binary: "It is not text",
  too_large: "It is too large",
  too_complex: "Its definitions are too many, or nested too deeply",
  plan: "It is a plan, which holds text that a role may not see",
  leaves_root: "It links to something outside the root",
  secret: "It may hold secrets",
  private: "It holds private research",
  unreadable: "It could not be read",
  bad_name: "Its name cannot be stored",
};

const binariesLast = (a, b) => (a.reason === "binary") - (b.reason === "binary");

export default function Files({ params: { path, line } }) {
  const beside = path
    ? html`<${Viewer} key=${path} path=${path} line=${Number(line)} />`
    : isPlanner()
      ? html`<${Overview} />`
      : html`<${Empty} icon="file" title="Choose a file" advice="Every role may read the indexed code." />`;
  function draw(files) {
    if (!files.length && !isPlanner()) return html`<${NotIndexed} />`;
    if (!files.length) return html`<div class="detail"><${Overview} /></div>`;
    return html`
      <div class="split">
        <${Tree} files=${files} current=${path} hrefOf=${(path) => here({ path, line: null })} />
        <div class=${path ? "viewer" : "detail"}>${beside}</div>
      </div>`;
  }
  return html`<${Page} title="Files" fill><${Loaded} state=${useWhitelist()}>${draw}<//><//>`;
}

function Viewer({ path, line }) {
  const onLine = (line) => amend({ line });
  function draw(file) {
    const isChosen = Number.isInteger(line) && line >= 1 && line <= file.sizes.full.lines;
    return html`
      <div class="bar">
        <h2 class="mono">${path}</h2>
        <div class="actions preview">
          <${Legend} sizes=${file.sizes} />
          <${Field} label="Who wrote line" type="number" min="1" max=${file.sizes.full.lines} value=${line || ""} onChange=${onLine} />
          <${Button} kind="quiet" icon="network" href=${link("impact", { path })}>Impact<//>
          <${Button} kind="quiet" icon="x" label="Close" href=${here({ path: null, line: null })} />
        </div>
      </div>
      <div class="with-aside">
        <${Source} file=${file} selected=${isChosen ? { startLine: line, endLine: line } : null} onLine=${onLine} />
        ${isChosen && html`<${Provenance} file=${file} line=${line} />`}
      </div>`;
  }
  return html`<${Loaded} state=${useFile(path)}>${draw}<//>`;
}

function Overview() {
  const state = useLoad(() => get("whitelist", {}, FIELDS), [], ["index", "whitelist", "scan"]);
  return html`<${Loaded} state=${state}>${(it) => (it.root || it.fileCount ? html`<${Whitelist} ...${it} />` : html`<${NotIndexed} />`)}<//>`;
}

function Whitelist({
  root,
  include,
  exclude,
  fileCount,
  lineCount,
  symbolCount,
  indexedAt,
  complete,
  skipped,
  ...request
}) {
  const [shown, more] = useFirst(skipped.toSorted(binariesLast), 50);
  const patterns = (list, none) =>
    list.length ? list.map((pattern) => html`<code>${pattern}</code>`) : none;
  const edit = () => openModal(html`<${PatternForm} include=${include} exclude=${exclude} />`);
  return html`
    ${!complete && html`<${Notice} tone="warn" text="A scan is under way, or was cut short. \`mimir index\` finishes it." />`}
    <${Rescan} ...${request} />
    <div class="stats">
      <${Stat} label="Files" value=${fileCount} />
      <${Stat} label="Lines" value=${lineCount} />
      <${Stat} label="Symbols" value=${symbolCount} />
      <${Stat} label="Skipped" value=${skipped.length} />
    </div>
    <${Section} title="Patterns" tools=${html`<${Button} kind="quiet" icon="pencil" onClick=${edit}>Edit<//>`}>
      <dl class="facts panel">
        <dt>Root</dt><dd><code>${root}</code></dd>
        <dt>Include</dt><dd>${patterns(include, "Every file")}</dd>
        <dt>Exclude</dt><dd>${patterns(exclude, "Only what git ignores")}</dd>
        ${indexedAt && html`<dt>Last change</dt><dd><${Time} at=${indexedAt} /></dd>`}
      </dl>
    <//>
    ${
      skipped.length > 0 &&
      html`
      <${Section} title="Skipped files">
        <${Table} headers=${["File", "Why"]}>
          ${shown.map(({ path, reason }) => html`<tr><td class="path">${path}</td><td class="unbroken">${REASONS[reason] ?? reason}</td></tr>`)}
        <//>
        ${more}
      <//>`
    }`;
}

function PatternForm({ include, exclude }) {
  const draft = useDraft("patterns", { include: include.join("\n"), exclude: exclude.join("\n") });
  const { values, bind } = draft;
  async function save() {
    await requestScan({ include: listed(values.include), exclude: listed(values.exclude) });
    toast("Saved.");
  }
  return html`
    <${FormDialog} title="Edit patterns" action="Save" draft=${draft} onSubmit=${save}>
      <${Field} label="Include" rows="4" hint="One a line, as in a .gitignore. With none, every file." ...${bind("include")} />
      <${Field} label="Exclude" rows="4" hint="Files that are left out go at once. New ones come with the scan that this asks for." ...${bind("exclude")} />
    <//>`;
}
