// Each stored conversation's size over time, against its budget.
import { all } from "../lib/api.js";
import { count, matcher, number, percent, words } from "../lib/format.js";
import { useLoad, usePolling } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, here } from "../lib/router.js";
import { Badge, Filter, Meter, Page, Section, Stat, Table, Time, useFirst } from "../ui/basics.js";
import { Chart } from "../ui/chart.js";
import { Empty, Loaded } from "../ui/states.js";
import { TaskLink } from "../work/tasks.js";
import { Compaction } from "./compaction.js";

const ENTRY = "id iteration kind tokens change at steps { name tokensBefore tokensAfter undone }";

const FIELDS = `id title owner taskId model budget warnAt tokens utilization level iteration peakTokens
  tokensSaved updatedAt`;
const TONES = { ok: "good", warning: "warn", critical: "bad" };

export default function Conversations({ params }) {
  usePolling("conversation");
  const state = useLoad(async () => (await all("conversations", {}, FIELDS)).reverse(), [], ["conversation"]);
  const matches = matcher(params.filter);
  const [shown, more] = useFirst(
    (state.data ?? []).filter((it) => matches(it.id, it.title, it.owner)),
    100,
  );
  const tools = html`<${Filter} label="Filter conversations" value=${params.filter} onChange=${(filter) => amend({ filter })} />`;

  function draw(conversations) {
    if (!conversations.length) {
      return html`<${Empty} icon="message-square" title="No conversations yet"
        advice="One appears here when an agent stores its messages with \`conversationAppend\`." />`;
    }
    const chosen = params.id ? conversations.find((it) => it.id === params.id) : conversations[0];
    return html`
      <div class="split">
        <nav class="list" aria-label="Conversations">
          ${shown.map(
            ({ id, title, owner, utilization, level }) => html`
            <a key=${id} href=${here({ id, entry: null })} aria-current=${id === chosen?.id}>
              ${title || id}<small>${owner} · ${percent(utilization * 100)} full</small>
              <${Meter} value=${utilization * 100} tone=${TONES[level]} />
            </a>`,
          )}
          ${more}${!shown.length && html`<p class="muted">None matches.</p>`}
        </nav>
        <div class="detail">
          ${
            chosen
              ? html`<${Usage} key=${chosen.id} conversation=${chosen} entry=${Number(params.entry)} />`
              : html`<${Empty} icon="search" title="There is no such conversation" advice="Choose one from the list." />`
          }
        </div>
      </div>`;
  }
  return html`<${Page} title="Conversations" tools=${tools} fill><${Loaded} state=${state}>${draw}<//><//>`;
}

function Usage({ conversation, entry }) {
  const { id, title, taskId, model, level, tokens, budget, utilization, updatedAt } = conversation;
  const load = () => all("conversationHistory(id: String!)", { id }, ENTRY);
  const draw = (history) => html`
    <${History} history=${history} conversation=${conversation} />
    ${history.filter((it) => it.id === entry).map((it) => html`<${Compaction} conversationId=${id} entry=${it} />`)}`;
  return html`
    <header class="title">
      <h2>${title || id}</h2>
      ${taskId && html`<span class="muted">Task <${TaskLink} id=${taskId} /></span>`}
      <${Badge} tone=${TONES[level]}>${level === "ok" ? "Within budget" : words(level)}<//>
    </header>
    <div class="stats">
      <${Stat} label="Tokens" value=${tokens} note="${percent(utilization * 100)} of the budget" />
      <${Stat} label="Budget" value=${budget} note=${model} />
      <${Stat} label="Peak" value=${conversation.peakTokens} note="over ${count(conversation.iteration, "iteration")}" />
      <${Stat} label="Saved" value=${conversation.tokensSaved} note="by compaction and checkpoints" />
    </div>
    <${Loaded} steady state=${useLoad(load, [updatedAt, tokens, budget])}>${draw}<//>`;
}

function History({ history, conversation }) {
  const [shown, more] = useFirst(history.toReversed(), 20);
  const label = `Tokens over time, with a warning at ${number(warningAt(conversation))} and a limit of ${number(conversation.budget)}`;
  return html`
    <${Section} title="Usage over time">
      <div class="panel"><${Chart} label=${label} data=${history} configure=${(color) => line(history, conversation, color)} /></div>
      <${Table} headers=${["Iteration", "What happened", ">Change", ">Tokens", ">When"]}>
        ${shown.map(
          ({ id, iteration, kind, change, tokens, at }) => html`
          <tr key=${id}>
            <td>${iteration}</td>
            <td>${kind === "append" ? words(kind) : html`<a class="link" href=${here({ id: conversation.id, entry: id })}>${words(kind)}</a>`}</td>
            <td class="numeric">${change > 0 && "+"}${number(change)}</td>
            <td class="numeric">${number(tokens)}</td>
            <td class="numeric"><${Time} at=${at} /></td>
          </tr>`,
        )}
      <//>
      ${more}
    <//>`;
}

const warningAt = ({ budget, warnAt }) => Math.round(budget * warnAt);

const line = (history, conversation, color) => ({
  type: "line",
  data: {
    datasets: [
      {
        data: history.map(({ iteration, tokens }) => ({ x: iteration, y: tokens })),
        borderColor: color("accent"),
        borderWidth: 2,
        pointBackgroundColor: color("accent"),
        pointRadius: history.map(({ kind }) => (kind !== "append" || history.length === 1 ? 4 : 0)),
      },
    ],
  },
  options: {
    scales: {
      x: {
        type: "linear",
        bounds: "data",
        grid: { display: false },
        ticks: { precision: 0 },
        title: { display: true, text: "Iteration" },
      },
      y: { min: 0, suggestedMax: conversation.budget },
    },
    plugins: {
      levels: {
        lines: [
          {
            value: warningAt(conversation),
            label: `Warning ${Math.round(conversation.warnAt * 100)}%`,
            color: color("warn"),
          },
          { value: conversation.budget, label: "Limit", color: color("bad") },
        ],
      },
      tooltip: {
        callbacks: {
          title: ([{ raw }]) => `Iteration ${raw.x}`,
          label: ({ dataIndex, raw }) => `${words(history[dataIndex].kind)}: ${count(raw.y, "token")}`,
        },
      },
    },
  },
});
