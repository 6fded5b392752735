// The dependency graph. It stays readable by showing one level of the plan, or one task's surroundings.
import { get } from "../lib/api.js";
import { count, number, words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend, go, here, link } from "../lib/router.js";
import { Icon, Page, Section } from "../ui/basics.js";
import { Diagram } from "../ui/diagram.js";
import { Check, Picker } from "../ui/forms.js";
import { Empty, Loaded } from "../ui/states.js";
import { around, level, nearWork } from "./selection.js";
import { NoTasks } from "./task-form.js";
import { TASK_NOUNS, TaskList, isSettled, stateOf, taskLink, useTasks } from "./tasks.js";

const FOCUS_DEPTH = 2;
const READABLE_TASKS = 60;
const MOST_TASKS = 1000;
const LEGEND = ["blocked", "ready", "in_progress", "in_review", "needs_pm", "done"];

export default function GraphPage({ params: { under = null, focus, open, all, critical } }) {
  const state = useTasks();
  const wantsPath = Boolean(critical) && !focus;
  const schedule = useLoad(
    async () => wantsPath && get("schedule", {}, "criticalPath"),
    [wantsPath],
    TASK_NOUNS,
  );
  const tools = html`
    ${!focus && html`<${Check} label="Critical path" value=${wantsPath} onChange=${(on) => amend({ critical: on && "1" })} />`}
    <${Check} label="Hide finished" value=${Boolean(open)} onChange=${(hide) => amend({ open: hide && "1" })} />
    <${Picker} label="Focus on a task" choices=${state.data ?? []} onPick=${(id) => go(here({ focus: id }))} />`;

  function draw(tasks) {
    if (!tasks.length) return html`<${NoTasks} />`;
    const { nodes, blockers, criticalPath } = focus
      ? around(tasks, focus, FOCUS_DEPTH)
      : { nodes: level(tasks, under), criticalPath: schedule.data?.criticalPath };
    const wanted = nodes.filter((task) => !(open && isSettled(task)) || task.id === focus);
    const shown = nearWork(wanted, all || focus ? MOST_TASKS : READABLE_TASKS, focus);
    const onPath = new Set(criticalPath);
    return html`
      <${Trail} tasks=${tasks} under=${under} focus=${focus} shown=${shown.length} total=${wanted.length} />
      <div class="with-aside">
        ${
          shown.length
            ? html`<${Diagram} key="${under} ${focus} ${open} ${all}" nodes=${shown.map((task) => node(task, onPath))}
                focus=${focus} startAt=${["in_progress", "ready"]} />`
            : html`<${Empty} icon="workflow" title="Nothing to draw here" advice="Show finished tasks, or go back to the whole plan." />`
        }
        ${criticalPath && html`<${Waits} blockers=${blockers} criticalPath=${criticalPath} />`}
      </div>`;
  }
  return html`<${Page} title="Graph" tools=${tools} fill><${Loaded} state=${state}>${draw}<//><//>`;
}

function Trail({ tasks, under, focus, shown, total }) {
  const ancestry = (id) => {
    const task = tasks.find((it) => it.id === id);
    return task ? [...ancestry(task.parent), task] : [];
  };
  return html`
    <div class="bar">
      <nav class="trail" aria-label="Level">
        <a href=${link("graph")}>Whole plan</a>
        ${
          focus
            ? html`<${Icon} name="chevron-right" />Around ${focus}:`
            : ancestry(under).map(
                ({ id, title }) =>
                  html`<${Icon} name="chevron-right" /><a href=${here({ under: id })}>${title}</a>`,
              )
        }
        <span class="muted">${shown < total && `the ${number(shown)} nearest the work at hand, of `}${count(total, "task")}</span>
        ${shown < Math.min(total, MOST_TASKS) && html`<a class="link" href=${here({ all: "1" })}>Show all</a>`}
      </nav>
      <div class="legend">${LEGEND.map((name) => html`<span class="status ${name}"><i class="dot" />${words(name)}</span>`)}</div>
    </div>`;
}

function Waits({ blockers, criticalPath }) {
  const next = blockers?.filter((task) => stateOf(task) !== "blocked") ?? [];
  const ids = (tasks) => tasks.map((task) => task.id);
  return html`
    <aside>
      ${next.length > 0 && html`<${Section} title="What is next"><${TaskList} ids=${ids(next)} /><//>`}
      ${blockers && html`<${Section} title="Waits for"><${TaskList} ids=${ids(blockers)} none="No other task." /><//>`}
      ${
        (!blockers || criticalPath.length > 0) &&
        html`
        <${Section} title="Critical path" tools=${html`<small>${count(criticalPath.length, "task")}, one after another</small>`}>
          <${TaskList} ids=${criticalPath} none="No task is open." />
        <//>`
      }
    </aside>`;
}

function node(task, criticalPath) {
  const { id, title, dependencies, subtasks = [] } = task;
  const state = stateOf(task);
  const isCritical = [task, ...subtasks].some((it) => criticalPath.has(it.id));
  const content = html`
    <a href=${taskLink(id)} title="${title} (${words(state)})" draggable=${false}>
      <span class="id">${id}</span> <p>${title}</p>
    </a>
    ${
      subtasks.length > 0 &&
      html`
      <a class="badge" href=${here({ under: id })} aria-label="Subtasks of ${id}" title="Open its subtasks">
        ${subtasks.filter(isSettled).length}/${subtasks.length}<${Icon} name="chevron-right" />
      </a>`
    }`;
  return { id, dependencies, content, kind: `${state} ${isCritical ? "critical" : ""}` };
}
