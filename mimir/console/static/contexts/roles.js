// One task through each role's eyes: its context field by field, and its briefing.
import { all, get } from "../lib/api.js";
import { ROLE_NAMES, count, number, percent } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { go, here, link } from "../lib/router.js";
import { visibleRoles } from "../lib/session.js";
import { Badge, Meter, Page } from "../ui/basics.js";
import { Prose } from "../ui/prose.js";
import { Loaded } from "../ui/states.js";
import { NoTasks } from "../work/task-form.js";
import { TASK_NOUNS, TaskLink, TaskPicker } from "../work/tasks.js";

export const TARGET = 90;

const TYPES = { WORKER: "WorkerContext", QC: "QCContext", PM: "PMContext" };
const NOTE = "{ title text }";
const PARTS = {
  errorContext: "{ feedback issues requiredFixes }",
  research: NOTE,
  planningNotes: NOTE,
  architectureDecisions: NOTE,
  fullSubgraph: "{ nodes { id title } edges { type } }",
};

const NOTE_FIELDS = { research: "research", planningNotes: "planning", architectureDecisions: "decision" };

/** What a briefing holds of a field that the role's context lacks, since the PM has shared it. */
function briefed(field, { parts }, notes) {
  const kind = NOTE_FIELDS[field];
  const isShared = ({ section, name }) =>
    kind
      ? section === "notes" &&
        name &&
        (notes.find((note) => isTitle(name, note))?.kind ?? "research") === kind
      : field === "verificationCriteria" && section === "task" && name === "criteria";
  return parts
    .filter(isShared)
    .map((part) => part.text.replace(kind ? /^#+ / : /^.*\n/, "").trim())
    .join("\n\n");
}

/** A briefing names a note by its title, on one line and perhaps cut short. */
const isTitle = (name, { title }) => title.trim().replace(/\s+/g, " ").startsWith(name.replace(/…$/, ""));

async function view(taskId, agentType) {
  const asked = "taskBriefing(taskId: String!, agentType: AgentType)";
  const [seen, briefing] = await Promise.all([
    context(taskId, agentType),
    get(asked, { taskId, agentType }, "text tokens parts { section name text }").catch((error) => {
      if (error.code !== "TOO_LARGE") throw error;
      return { text: error.message, tokens: 0, parts: [] };
    }),
  ]);
  return { ...seen, briefing };
}

async function context(taskId, agentType) {
  const { fields } = await get("scope(agentType: AgentType)", { agentType }, "fields");
  const selection = fields.map((field) => `${field} ${PARTS[field] ?? ""}`).join(" ");
  return get(
    "taskContext(taskId: String!, agentType: AgentType)",
    { taskId, agentType },
    `agentType cuts { field shown total } context { ... on ${TYPES[agentType]} { ${selection} } }
    metrics { filteredSize filteredTokens originalSize reductionPercent fieldsRemoved fieldsRetained }`,
  );
}

async function load(id) {
  const taskId = id ?? (await get("tasks(first: Int!)", { first: 1 }, "items { id }")).items[0]?.id;
  if (!taskId) return [];
  const [notes, ...views] = await Promise.all([
    all("notes", {}, "kind title"),
    ...visibleRoles().map((role) => view(taskId, role)),
  ]);
  return views.map((it) => ({ ...it, notes }));
}

export default function Roles({ params: { id } }) {
  const state = useLoad(() => load(id), [id], [...TASK_NOUNS, "note"]);
  const draw = (views) =>
    views.length ? html`<${Comparison} key=${id} views=${views} />` : html`<${NoTasks} />`;
  return html`
    <${Page} title="Roles" tools=${html`<${TaskPicker} onPick=${(id) => go(here({ id }))} />`}>
      <${Loaded} state=${state}>${draw}<//>
    <//>`;
}

function Comparison({ views }) {
  const [{ context, metrics }] = views;
  const fields = new Set([...views.flatMap((view) => view.metrics.fieldsRemoved), ...metrics.fieldsRetained]);
  return html`
    <header class="title"><h2><${TaskLink} id=${context.taskId} title=${context.title} /></h2></header>
    <div class="panel scrolls">
      <table class="roles">
        <thead><tr><td />${views.map((view) => html`<th scope="col"><${Size} ...${view} /></th>`)}</tr></thead>
        <tbody>
          ${[...fields].map(
            (field) => html`
            <tr key=${field}>
              <th scope="row">${field}</th>
              ${views.map((view) => html`<${Cell} field=${field} ...${view} />`)}
            </tr>`,
          )}
          <tr>
            <th scope="row">Briefing</th>
            ${views.map(
              ({ agentType, briefing }) => html`
              <td>
                <a class="link" href=${link("composer", { id: context.taskId, tab: "preview", role: agentType })}>
                  ${count(briefing.tokens, "token")}
                </a>
                <${Prose} plain text=${briefing.text} limit=${600} />
              </td>`,
            )}
          </tr>
        </tbody>
      </table>
    </div>`;
}

function Size({ agentType, metrics }) {
  const { filteredSize, filteredTokens, originalSize, reductionPercent, fieldsRemoved } = metrics;
  const judged = agentType === "WORKER";
  const met = reductionPercent >= TARGET;
  const tone = judged ? (met ? "good" : "warn") : "";
  return html`
    <div class="size">
      <header>
        ${ROLE_NAMES[agentType]}
        ${judged && html`<${Badge} tone=${tone}>${met ? "Meets" : "Misses"} ${TARGET}%<//>`}
      </header>
      <p><strong>${number(filteredSize)}</strong> bytes <strong>${number(filteredTokens)}</strong> tokens</p>
      <${Meter} value=${reductionPercent} mark=${agentType !== "PM" && TARGET} tone=${tone} />
      <small>
        ${
          agentType === "PM"
            ? "Everything: the baseline"
            : `${percent(reductionPercent)} less than ${number(originalSize)} bytes, ${count(fieldsRemoved.length, "field")} removed`
        }
      </small>
    </div>`;
}

function Cell({ field, context, metrics, cuts, briefing, notes }) {
  if (metrics.fieldsRemoved.includes(field)) {
    const shared = briefed(field, briefing, notes);
    if (!shared) return html`<td class="withheld">Removed</td>`;
    return html`<td><${Badge} tone="accent">Shared, in its briefing<//><${Prose} plain text=${shared} limit=${130} /></td>`;
  }
  const cut = cuts.find((it) => it.field === field);
  return html`
    <td>
      <${Prose} plain text=${asText(context[field])} limit=${130} />
      ${cut && html`<${Badge} tone="warn">The first ${cut.shown}${cut.total && ` of ${number(cut.total)}`}<//>`}
    </td>`;
}

function asText(value) {
  if (Array.isArray(value))
    return value.map((item) => (item.title ? `${item.title}\n${item.text}\n` : item)).join("\n");
  if (value?.nodes && value.edges) {
    const nodes = value.nodes.map(({ id, title }) => (id === title ? id : `${id}  ${title}`));
    return [`${count(nodes.length, "node")}, ${count(value.edges.length, "edge")}`, ...nodes].join("\n");
  }
  if (value?.requiredFixes) return [value.feedback, value.issues, value.requiredFixes].flat().join("\n");
  return value && typeof value === "object" ? JSON.stringify(value, null, 2) : String(value ?? "");
}
