// What an agent would get: collapsed to its ledger, or expanded to the exact text.
import { get } from "../lib/api.js";
import { ROLE_NAMES, lines, number, words } from "../lib/format.js";
import { useLoad, useSettled } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend } from "../lib/router.js";
import { visibleRoles } from "../lib/session.js";
import { Badge, Meter, Section, Segments, Table, useFirst } from "../ui/basics.js";
import { Field } from "../ui/forms.js";
import { CopyButton } from "../ui/overlays.js";
import { Loaded } from "../ui/states.js";

const DEFAULT_BUDGET = 8000;
const RANGES_SHOWN = 8;
const FIELDS = `text tokens budget parts { section name level tokens spans { startLine endLine } }
  leftOut { section name shown }`;

async function load(owner, agentType, budget) {
  if (budget !== null && (!Number.isInteger(budget) || budget < 1 || budget > 1e9))
    throw new Error("The budget must be a whole number of tokens.");
  return owner.kind === "task"
    ? get(
        "taskBriefing(taskId: String!, agentType: AgentType, budget: Int)",
        { taskId: owner.id, agentType, budget },
        FIELDS,
      )
    : get(
        "compositionText(owner: OwnerInput!, budget: Int!)",
        { owner, budget: budget ?? DEFAULT_BUDGET },
        FIELDS,
      );
}

export function Preview({ owner, composition, params }) {
  const roles = visibleRoles();
  const role = [params.role, "WORKER", roles[0]].find((it) => roles.includes(it));
  const budget = useSettled(params.budget ? Number(params.budget) : null);
  const form = params.form === "expanded" ? "expanded" : "collapsed";
  const state = useLoad(
    () => load(owner, role, budget),
    [role, budget, composition],
    ["task_updated", "note"],
  );
  const draw = (packed) => html`
    <div class="spent">
      <span><strong>${number(packed.tokens)}</strong> of ${number(packed.budget)} tokens</span>
      <${Meter} value=${(packed.tokens / packed.budget) * 100} />
    </div>
    ${
      form === "expanded"
        ? html`<pre class="panel exact" role="region" aria-label="Exact text">${packed.text}</pre>`
        : html`<${Ledger} ...${packed} />`
    }
    ${packed.leftOut.length > 0 && html`<${LeftOut} omissions=${packed.leftOut} />`}`;
  return html`
    <div class="actions preview">
      <${Segments} label="Form" options=${{ collapsed: "Collapsed", expanded: "Expanded" }} value=${form}
        onChange=${(form) => amend({ form })} />
      ${
        owner.kind === "task" &&
        html`
        <${Segments} label="Role" options=${Object.fromEntries(roles.map((it) => [it, ROLE_NAMES[it]]))} value=${role}
          onChange=${(role) => amend({ role })} />`
      }
      <${Field} label="Budget" type="number" min="0" step="1000" value=${params.budget}
        placeholder=${owner.kind === "task" ? "None" : DEFAULT_BUDGET} onChange=${(budget) => amend({ budget })} />
      ${state.data && html`<${CopyButton} text=${state.data.text} />`}
    </div>
    <${Loaded} steady state=${state}>${draw}<//>`;
}

function Ledger({ parts }) {
  const named = parts.filter((part) => part.name).map((part) => ({ ...part, ranges: part.spans.map(lines) }));
  const [shown, more] = useFirst(named, 100);
  return html`
    <${Table} headers=${["Section", "Item", "Mode", "Lines", ">Tokens"]}>
      ${shown.map(
        ({ section, name, level, ranges, tokens }) => html`
        <tr>
          <td class="muted unbroken">${words(section)}</td>
          <td class="path">${name}</td>
          <td class="unbroken"><${Badge}>${level}<//></td>
          <td class="id" title=${ranges.join(", ")}>
            ${ranges.slice(0, RANGES_SHOWN).join(", ")}${ranges.length > RANGES_SHOWN && ` and ${ranges.length - RANGES_SHOWN} more`}
          </td>
          <td class="numeric">${number(tokens)}</td>
        </tr>`,
      )}
    <//>
    ${more}`;
}

function LeftOut({ omissions }) {
  const [shown, more] = useFirst(omissions, 10);
  return html`
    <${Section} title="Left out, or shortened to fit">
      <ul class="rows">
        ${shown.map(
          ({ section, name, shown }) => html`
          <li>
            <span class="path">${name}</span><small>${words(section)}</small>
            <${Badge} tone="warn">${shown ? `Shown as ${shown}` : "Left out"}<//>
          </li>`,
        )}
      </ul>
      ${more}
    <//>`;
}
