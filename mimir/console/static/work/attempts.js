import { all } from "../lib/api.js";
import { duration, words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { link } from "../lib/router.js";
import { isPlanner } from "../lib/session.js";
import { Badge, Time } from "../ui/basics.js";
import { Prose } from "../ui/prose.js";
import { Empty, Loaded } from "../ui/states.js";
import { Diff } from "./diff.js";

export const FEEDBACK = "feedback issues requiredFixes";
const FIELDS = `id taskId stage attemptNumber agent outcome startedAt endedAt output reason commit run { conversationId }
  change { base head branch diff } verdict { score ${FEEDBACK} }`;
const TONES = {
  running: "accent",
  passed: "good",
  merged: "good",
  rejected: "bad",
  failed: "bad",
  lapsed: "warn",
  asked: "warn",
};

export const useAttempts = (id) =>
  useLoad(() => all("taskAttempts(id: String!)", { id }, FIELDS), [id], ["task"]);

export function Attempts({ task: { id } }) {
  const state = useAttempts(id);
  const draw = (attempts) =>
    attempts.length
      ? html`<ol class="attempts">${attempts.toReversed().map((it) => html`<${Attempt} key=${it.id} attempt=${it} />`)}</ol>`
      : html`<${Empty} icon="play" title="No attempts yet" advice="Each claim appears here, with its output, diff and verdict." />`;
  return html`<${Loaded} state=${state}>${draw}<//>`;
}

export const AttemptHeader = ({
  stage,
  attemptNumber,
  agent,
  outcome,
  startedAt,
  endedAt,
  commit,
  verdict,
}) => html`
  <header class="attempt">
    <strong>${words(stage)}</strong>
    <span class="muted">
      try ${attemptNumber}, by ${agent}${endedAt && `, in ${duration((new Date(endedAt) - new Date(startedAt)) / 1000)}`}
    </span>
    <${Badge} tone=${TONES[outcome]}>${words(outcome)}<//>
    ${verdict?.score != null && html`<${Badge}>Score ${verdict.score}<//>`}
    ${commit && html`<code title=${commit}>${commit.slice(0, 8)}</code>`}
    <${Time} at=${startedAt} />
  </header>`;

function Attempt({ attempt }) {
  const { id, taskId, outcome, run, output, reason, change, verdict } = attempt;
  const more = outcome === "running" ? "Follow its steps" : run?.conversationId && "Read its transcript";
  return html`
    <li>
      <${AttemptHeader} ...${attempt} />
      ${isPlanner() && more && html`<a class="link" href=${link("activity", { id: taskId, attempt: id })}>${more}</a>`}
      ${output && html`<${Prose} text=${output} limit=${1200} />`}
      ${reason && html`<${Prose} plain text=${reason} limit=${1200} />`}
      ${verdict && html`<${Feedback} ...${verdict} />`}
      ${change && html`<${Diff} ...${change} />`}
    </li>`;
}

export const Feedback = ({ feedback, issues, requiredFixes }) => html`
  ${feedback && html`<${Prose} text=${feedback} limit=${1200} />`}
  ${Object.entries({ Issues: issues, "Required fixes": requiredFixes }).map(
    ([title, items]) =>
      items.length > 0 &&
      html`
    <div><h3>${title}</h3><ul class="bullets">${items.map((item) => html`<li><${Prose} text=${item} /></li>`)}</ul></div>`,
  )}`;
