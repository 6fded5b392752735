// What was merged, what waits, and what it cost.
import { get } from "../lib/api.js";
import { cost, count, duration, number } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend } from "../lib/router.js";
import { Page, Section, Segments, Stat, Table, useFirst } from "../ui/basics.js";
import { Chart } from "../ui/chart.js";
import { Loaded } from "../ui/states.js";
import { TASK_NOUNS, TaskLink, TaskList } from "./tasks.js";

const PERIODS = { day: "Last 24 hours", week: "Last 7 days", all: "All" };
const DAYS = { day: 1, week: 7 };
const MOST_BARS = 10;
const USAGE = "usage { inputTokens outputTokens costUsd unpricedAttempts }";
const SUBTOTAL = `{ name attempts seconds ${USAGE} }`;
const REMARK = "{ taskId reason }";
const FIELDS = `merged finished reverted titles attempts seconds ${USAGE} questions ${REMARK} rejections ${REMARK}
  failures ${REMARK} byTask ${SUBTOTAL} byRole ${SUBTOTAL} byModel ${SUBTOTAL}`;

const tokensOf = ({ inputTokens, outputTokens }) => inputTokens + outputTokens;
/** An agent that reports nothing has not used nothing. */
const isUnreported = (usage) => usage.unpricedAttempts > 0 && !tokensOf(usage);

function load(period) {
  const since = DAYS[period] ? new Date(Date.now() - DAYS[period] * 86_400_000).toISOString() : null;
  return get("report(since: DateTime)", { since }, FIELDS);
}

export default function Report({ params }) {
  const period = Object.hasOwn(PERIODS, params.period) ? params.period : "day";
  const state = useLoad(() => load(period), [period], TASK_NOUNS);
  const tools = html`<${Segments} label="Period" options=${PERIODS} value=${period} onChange=${(period) => amend({ period })} />`;
  return html`<${Page} title="Report" tools=${tools}><${Loaded} state=${state}>${(it) => html`<${Body} ...${it} />`}<//><//>`;
}

function Body({ merged, finished, reverted, questions, rejections, failures, usage, ...report }) {
  const remarks = (list) => ({ ids: list.map((it) => it.taskId), notes: list.map((it) => it.reason) });
  const others = {
    Reverted: { ids: reverted },
    "Done, with nothing to merge": { ids: finished },
    "Sent back": remarks([...rejections, ...failures]),
  };
  const withTitle = (it) => {
    const title = report.titles[it.name] ?? "";
    return { ...it, name: `${it.name} ${title}`, task: { id: it.name, title } };
  };
  return html`
    <div class="stats">
      <${Stat} label="Merged" value=${merged.length} />
      <${Stat} label="Waiting" value=${questions.length} />
      <${Stat} label="Attempts" value=${report.attempts} note="${duration(report.seconds)} of work" />
      <${Stat} label="Cost" value=${report.attempts ? cost(usage) : "None"} note=${!isUnreported(usage) && count(tokensOf(usage), "token")} />
    </div>
    <div class="side-by-side">
      <${Section} title="What was merged"><${TaskList} ids=${merged} none="Nothing in this period." /><//>
      <${Section} title="What waits for you"><${TaskList} ...${remarks(questions)} none="Nothing." /><//>
      ${Object.entries(others).map(([title, list]) => list.ids.length > 0 && html`<${Section} title=${title}><${TaskList} ...${list} /><//>`)}
    </div>
    <${Costs} by="task" subtotals=${report.byTask.map(withTitle)} />
    <${Costs} by="role" subtotals=${report.byRole} />
    <${Costs} by="model" subtotals=${report.byModel} />`;
}

/** What has no known price is in the table alone: a bar of no length would say that it was free. */
function Costs({ by, subtotals }) {
  const [shown, more] = useFirst(subtotals, MOST_BARS);
  const priced = subtotals.filter(({ usage }) => usage.costUsd !== null).slice(0, MOST_BARS);
  if (!subtotals.length) return null;
  return html`
    <${Section} title="Cost by ${by}">
      <div class="side-by-side">
        ${
          priced.length > 0 &&
          html`
          <div class="panel">
            <${Chart} label="Dollars by ${by}" data=${JSON.stringify(priced)} configure=${(color) => bars(priced, color)} />
          </div>`
        }
        <div>
          <${Table} headers=${["", ">Attempts", ">Time", ">Tokens", ">Cost"]}>
            ${shown.map(
              ({ name, task, attempts, seconds, usage }) => html`
              <tr key=${name}>
                <td class="name">${task ? html`<${TaskLink} ...${task} />` : name}</td>
                ${[number(attempts), duration(seconds), isUnreported(usage) ? "Unknown" : number(tokensOf(usage)), cost(usage)].map((it) => html`<td class="numeric">${it}</td>`)}
              </tr>`,
            )}
          <//>
          ${more}
        </div>
      </div>
    <//>`;
}

const bars = (subtotals, color) => ({
  type: "bar",
  data: {
    labels: subtotals.map(({ name }) => (name.length > 26 ? `${name.slice(0, 25)}…` : name)),
    datasets: [
      {
        data: subtotals.map(({ usage }) => usage.costUsd),
        backgroundColor: color("accent"),
        maxBarThickness: 22,
      },
    ],
  },
  options: {
    indexAxis: "y",
    interaction: { axis: "y" },
    layout: { padding: { right: 8 } },
    scales: { x: { title: { display: true, text: "US dollars" } }, y: { grid: { display: false } } },
    plugins: { tooltip: { callbacks: { label: ({ dataIndex }) => cost(subtotals[dataIndex].usage) } } },
  },
});
