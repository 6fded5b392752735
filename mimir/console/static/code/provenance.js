// Why a line is there: the task that wrote it, what that task was told, and how it was judged.
import { get } from "../lib/api.js";
import { words } from "../lib/format.js";
import { useLoad, useSettled } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { link } from "../lib/router.js";
import { Badge, Section } from "../ui/basics.js";
import { Prose } from "../ui/prose.js";
import { Loaded } from "../ui/states.js";
import { FEEDBACK, Feedback } from "../work/attempts.js";
import { TaskList } from "../work/tasks.js";

const FIELDS = `taskId requirements description verdicts { passed ${FEEDBACK} } notes { id kind title excerpt }`;

export function Provenance({ file: { path, symbols }, line: typed }) {
  const line = useSettled(typed);
  const load = () => get("lineProvenance(path: String!, line: Int!)", { path, line }, FIELDS);
  const symbol = symbols.findLast(
    (it) => it.kind !== "section" && it.startLine <= line && line <= it.endLine,
  );
  const draw = (found) =>
    found.taskId
      ? html`<${Work} ...${found} />`
      : html`<p class="muted">No task is known to have written this line. <code>mimir blame ${path}:${line}</code> asks git.</p>`;
  return html`
    <aside aria-label="Line ${line}">
      ${symbol && html`<a class="link" href=${link("impact", { path, symbol: symbol.name })}>Impact of ${symbol.name}</a>`}
      <${Loaded} state=${useLoad(load, [path, line], ["index"])}>${draw}<//>
    </aside>`;
}

const Work = ({ taskId, requirements, description, verdicts, notes }) => html`
  <${Section} title="Written by">
    <${TaskList} ids=${[taskId]} />
    <${Prose} text=${requirements || description} limit=${600} />
  <//>
  ${
    notes.length > 0 &&
    html`
    <${Section} title="Research behind it">
      ${notes.map(
        ({ id, kind, title, excerpt }) => html`
        <p><a class="link" href=${link("notes", { note: id })}>${title}</a> <${Badge}>${words(kind)}<//></p>
        <${Prose} text=${excerpt} />`,
      )}
    <//>`
  }
  ${
    verdicts.length > 0 &&
    html`
    <${Section} title="Verdicts">
      ${verdicts.map(
        (it) =>
          html`<p><${Badge} tone=${it.passed ? "good" : "bad"}>${it.passed ? "Passed" : "Rejected"}<//></p><${Feedback} ...${it} />`,
      )}
    <//>`
  }`;
