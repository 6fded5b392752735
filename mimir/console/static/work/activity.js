// What agents are doing now, step by step, and what one attempt said beside what it changed.
import { all, get } from "../lib/api.js";
import { useLoad, usePolling } from "../lib/live.js";
import { html, useLayoutEffect, useRef } from "../lib/preact.js";
import { MESSAGE, Messages } from "../contexts/messages.js";
import { Page, Section } from "../ui/basics.js";
import { Empty, Loaded } from "../ui/states.js";
import { AttemptHeader, Feedback, useAttempts } from "./attempts.js";
import { Diff } from "./diff.js";
import { Holder, TaskLink, useTasks, useTasksById } from "./tasks.js";

export default function Activity({ params: { id, attempt } }) {
  usePolling("steps");
  return html`<${Page} title="Activity">${id ? html`<${One} key=${id} id=${id} number=${Number(attempt)} />` : html`<${Running} />`}<//>`;
}

function Running() {
  function draw(tasks) {
    const held = tasks.filter((task) => task.holder);
    if (!held.length) {
      return html`<${Empty} icon="activity" title="No agent is at work"
        advice="\`mimir work\` starts some, and their steps appear here. A task's Attempts lead to past transcripts." />`;
    }
    return held.map(
      (task) => html`
      <article key=${task.id} class="panel waiting" aria-label=${task.title}>
        <header><${TaskLink} ...${task} /><${Holder} task=${task} /></header>
        <${Steps} id=${task.id} />
      </article>`,
    );
  }
  return html`<${Loaded} state=${useTasks()}>${draw}<//>`;
}

/** It stays at its end as steps arrive, unless the reader has scrolled up. */
function Steps({ id }) {
  const { data: steps } = useLoad(() => get("taskSteps(id: String!)", { id }), [id], ["steps"]);
  const box = useRef();
  const follows = useRef(true);
  useLayoutEffect(
    () => void (follows.current && box.current?.scrollTo(0, box.current.scrollHeight)),
    [steps],
  );
  const onScroll = ({ target }) =>
    (follows.current = target.scrollHeight - target.scrollTop < target.clientHeight + 20);
  if (!steps)
    return html`<p class="muted">No steps yet. Only agents that <code>mimir work</code> runs send theirs.</p>`;
  return html`<pre ref=${box} class="steps" role="log" aria-label="Steps" tabindex="0" onScroll=${onScroll}>${steps}</pre>`;
}

function One({ id, number }) {
  const title = useTasksById().get(id)?.title;
  function draw(attempts) {
    const attempt = attempts.find((it) => it.id === number) ?? attempts.at(-1);
    if (!attempt)
      return html`<${Empty} icon="play" title="No attempts yet" advice="No agent has claimed this task." />`;
    // A review is shown beside the change that it judged.
    const { change } =
      attempt.stage === "work" ? attempt : (attempts.findLast((it) => it.id < attempt.id && it.change) ?? {});
    const said =
      attempt.outcome === "running"
        ? html`<${Section} title="Steps"><${Steps} id=${id} /><//>`
        : html`<${Section} title="Transcript"><${Transcript} id=${attempt.run?.conversationId} /><//>`;
    return html`
      <header class="title"><h2><${TaskLink} id=${id} title=${title} /></h2></header>
      <${AttemptHeader} ...${attempt} />
      ${attempt.verdict && html`<${Feedback} ...${attempt.verdict} />`}
      <div class="side-by-side">
        ${said}
        <${Section} title="Diff">${change ? html`<${Diff} ...${change} />` : html`<p class="muted">It has handed in no change.</p>`}<//>
      </div>`;
  }
  return html`<${Loaded} state=${useAttempts(id)}>${draw}<//>`;
}

function Transcript({ id }) {
  const state = useLoad(
    async () => (id ? all("conversationMessages(id: String!)", { id }, MESSAGE) : []),
    [id],
  );
  const none = "None was kept. Only the agents that `mimir work --agent` runs have one.";
  return html`<${Loaded} state=${state}>${(messages) => html`<${Messages} messages=${messages} none=${none} />`}<//>`;
}
