// What a change to a file or a symbol will reach, as a graph of its callers and tests.
import { get } from "../lib/api.js";
import { count } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, go, here, link } from "../lib/router.js";
import { Page, Section, Segments } from "../ui/basics.js";
import { Diagram } from "../ui/diagram.js";
import { Picker } from "../ui/forms.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { TaskList } from "../work/tasks.js";
import { useWhitelist } from "./tree.js";

const DEPTHS = { 1: "Direct", 2: "2 steps", 3: "3 steps" };
const CALLER = "{ path name startLine depth certain uses }";
const FIELDS = `callers ${CALLER} tests ${CALLER} tasks truncated`;
const START = "start";

export default function Impact({ params: { path, symbol, depth: asked } }) {
  const depth = Object.hasOwn(DEPTHS, asked) ? asked : "2";
  const files = useWhitelist().data ?? [];
  const outline = useLoad(
    async () => path && get("fileViews(path: String!)", { path }, "symbols { name kind }"),
    [path],
  );
  const names = new Set(
    outline.data?.symbols.filter(({ kind }) => kind !== "section").map(({ name }) => name),
  );
  const tools = html`
    <${Segments} label="Depth" options=${DEPTHS} value=${depth} onChange=${(depth) => amend({ depth })} />
    <${Picker} label="Choose a file" choices=${files.map(({ path }) => ({ id: path }))} onPick=${(path) => go(here({ path, symbol: null }))} />
    ${path && html`<${Picker} label="Choose a symbol" choices=${[...names].map((id) => ({ id }))} onPick=${(symbol) => go(here({ symbol }))} />`}`;
  return html`
    <${Page} title="Impact" tools=${tools} fill>
      ${
        path
          ? html`<${Reach} key="${path} ${symbol} ${depth}" path=${path} symbol=${symbol} depth=${Number(depth)} />`
          : html`<${Empty} icon="network" title="Choose a file" advice="This draws what uses it, and the tests that reach it." />`
      }
    <//>`;
}

function Reach({ path, symbol, depth }) {
  const request = { path, symbol, depth, edges: true };
  const state = useLoad(
    () => get("impact(request: ImpactRequestInput!)", { request }, FIELDS),
    [],
    ["index"],
  );
  function draw({ callers, tests, tasks, truncated }) {
    const near = tests.filter((test) => test.depth <= depth);
    return html`
      ${truncated && html`<${Notice} tone="warn" text="There is more than this: only the nearest are drawn.${symbol ? "" : " Choose one symbol."}" />`}
      <div class="with-aside">
        <${Diagram} nodes=${nodes(path, symbol, callers, near)} focus=${START} />
        <aside>
          <p>${count(callers.length, "caller")}, ${count(tests.length, "test")}. A dashed box is a guess from a name.</p>
          <${Section} title="Open tasks in these files"><${TaskList} ids=${tasks} none="None." /><//>
          <${Section} title="Tests that reach it">
            <ul class="rows">
              ${[...Map.groupBy(tests, (test) => test.path)].map(
                ([path, own]) =>
                  html`<li><a class="path" href=${link("files", { path, line: own[0].startLine })}>${path}</a>${own.length}</li>`,
              )}
              ${!tests.length && html`<li class="muted">None is known.</li>`}
            </ul>
          <//>
        </aside>
      </div>`;
  }
  return html`<${Loaded} state=${state}>${draw}<//>`;
}

/** One caller that stands for all the `tests` of a file, which would else bury the other callers. */
const asOne = (tests) => ({
  ...tests[0],
  name: tests.length > 1 ? count(tests.length, "test") : tests[0].name,
  depth: Math.min(...tests.map((test) => test.depth)),
  certain: tests.some((test) => test.certain),
  uses: tests.flatMap((test) => test.uses),
  isTest: true,
});

/** The start, and a box for each caller and each file of tests, joined to what it uses nearer the start. */
function nodes(path, symbol, callers, tests) {
  const idOf = (it) => `${it.path}:${it.name}`;
  const fileOf = new Map(tests.map((test) => [idOf(test), test.path]));
  const byId = new Map([
    ...[...Map.groupBy(callers, idOf)].map(([id, [nearest]]) => [id, nearest]),
    ...[...Map.groupBy(tests, (test) => test.path)].map(([id, own]) => [id, asOne(own)]),
  ]);
  const nearer = ({ uses, depth }) =>
    [...new Set(uses.map((id) => fileOf.get(id) ?? id))].filter((id) => byId.get(id)?.depth < depth);
  const box = (path, name, line) => html`
    <a href=${link("files", { path, line })} title="${path} ${name}" draggable=${false}><span class="id">${path}</span> <p>${name}</p></a>`;
  return [
    { id: START, dependencies: [], kind: "needs_pm", content: box(path, symbol ?? "The whole file") },
    ...[...byId].map(([id, it]) => ({
      id,
      dependencies: it.depth === 1 ? [START] : nearer(it),
      kind: `${it.isTest ? "done" : "in_progress"} ${it.certain ? "" : "guess"}`,
      content: box(it.path, it.name || "(top level)", it.startLine),
    })),
  ];
}
