import { post } from "../lib/api.js";
import { useDraft } from "../lib/drafts.js";
import { matcher, number } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html, useEffect, useMemo, useState } from "../lib/preact.js";
import { here } from "../lib/router.js";
import { Button, Filter, Page } from "../ui/basics.js";
import { Coloured } from "../ui/highlight.js";
import { CopyButton } from "../ui/overlays.js";
import { Empty, Loaded, Notice, Spinner } from "../ui/states.js";
import { QueryEditor } from "./query-editor.js";
import { Reference } from "./reference.js";
import { blanks, loadApi } from "./schema.js";

export default function Explorer({ params }) {
  const last = useDraft("explorer");
  useEffect(() => params.example && last.edit({ example: params.example }), [params.example]);
  function draw({ schema, types, operations }) {
    const named = (name) => operations.find((operation) => operation.name === name);
    const chosen = named(params.example ?? last.values.example) ?? named("progress");
    return html`
      <div class="split explorer">
        <${Examples} operations=${operations} chosen=${chosen} />
        <${Workbench} key=${chosen.name} operation=${chosen} schema=${schema} types=${types} />
      </div>`;
  }
  return html`<${Page} title="GraphQL explorer" fill><${Loaded} state=${useLoad(loadApi, [])}>${draw}<//><//>`;
}

function Examples({ operations, chosen }) {
  const [filter, setFilter] = useState("");
  const groups = Map.groupBy(
    operations.filter(({ name }) => matcher(filter)(name)),
    ({ root }) => root,
  );
  return html`
    <nav class="list" aria-label="Examples">
      <${Filter} label="Filter examples" value=${filter} onChange=${setFilter} />
      ${[...groups].map(
        ([root, members]) => html`
        <h2>${root}</h2>
        ${members.map(({ name }) => html`<a href=${here({ example: name })} aria-current=${name === chosen.name}>${name}</a>`)}`,
      )}
    </nav>`;
}

function parseVariables(text) {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Error(`The variables are not JSON: ${error.message}.`);
  }
}

function Workbench({ operation, schema, types }) {
  const example = {
    query: operation.example,
    variables: JSON.stringify(blanks(operation.args, types), null, 2),
  };
  const draft = useDraft(`explorer ${operation.name}`, example);
  const { query, variables } = draft.values;
  const [resets, setResets] = useState(0);
  function reset() {
    if (!confirm("Discard your edits, and go back to the example?")) return;
    draft.discard();
    setResets(resets + 1);
  }
  const [outcome, setOutcome] = useState({});
  async function run() {
    setOutcome({ running: true });
    const started = performance.now();
    try {
      const reply = await post({ query, variables: parseVariables(variables) });
      setOutcome({
        reply: JSON.stringify(reply, null, 2),
        milliseconds: Math.round(performance.now() - started),
      });
    } catch (error) {
      setOutcome({ error });
    }
  }
  const onKeyDown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  return html`
    <div class="workbench" onKeyDown=${onKeyDown}>
      <section>
        <header>
          <h2>Operation</h2>
          ${draft.isEdited && html`<${Button} kind="quiet" onClick=${reset}>Reset<//>`}
          <${Button} kind="primary" icon="play" title="Ctrl+Enter" onClick=${run}>Run<//>
        </header>
        <${QueryEditor} key=${resets} label="Operation" schema=${schema} ...${draft.bind("query")} />
        <header><h2>Variables</h2></header>
        <${Editor} label="Variables" language="json" ...${draft.bind("variables")} />
      </section>
      <section>
        <header>
          <h2>Response</h2>
          ${outcome.reply && html`<span class="muted">${number(outcome.milliseconds)} ms</span><${CopyButton} text=${outcome.reply} />`}
        </header>
        <${Response} ...${outcome} />
        <${Reference} operation=${operation} types=${types} />
      </section>
    </div>`;
}

function Response({ running, error, reply }) {
  const coloured = useMemo(() => reply && html`<${Coloured} source=${reply} language="json" />`, [reply]);
  if (reply)
    return html`<pre class="response" role="region" aria-label="Response" tabindex="0">${coloured}</pre>`;
  if (running) return html`<${Spinner} />`;
  if (error) return html`<div class="response"><${Notice} text=${error.message} /></div>`;
  return html`<${Empty} icon="play" title="Run the operation" advice="It uses your key and this project, so a mutation is real." />`;
}

/** A text area with transparent text, over the same text in colour. */
const Editor = ({ label, language, value, onChange }) => html`
  <div class="editor">
    <div>
      <pre aria-hidden="true"><${Coloured} source=${value} language=${language} /></pre>
      <textarea aria-label=${label} spellcheck=${false} value=${value} onInput=${(event) => onChange(event.target.value)} />
    </div>
  </div>`;
