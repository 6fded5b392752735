// Chooses which tasks a graph shows.
import { edgesAmong, linked, reach } from "../ui/layout.js";
import { isSettled, stateOf } from "./tasks.js";

const SET_ASIDE = ["deferred", "cancelled", "proposed"];

/** The tasks directly under `parent`. Each stands for its subtasks, and takes on their dependencies. */
export function level(tasks, parent) {
  const children = Map.groupBy(tasks, (task) => task.parent);
  const below = (task) => (children.get(task.id) ?? []).flatMap((child) => [child, ...below(child)]);
  const nodes = (children.get(parent) ?? []).map((task) => ({ ...task, subtasks: below(task) }));
  const standIn = new Map(
    nodes.flatMap((node) => [node, ...node.subtasks].map((task) => [task.id, node.id])),
  );
  return nodes.map((node) => {
    const needed = [node, ...node.subtasks].flatMap((task) => task.dependencies.map((id) => standIn.get(id)));
    return { ...node, dependencies: [...new Set(needed)].filter((id) => id && id !== node.id) };
  });
}

/** Each task by its id, with all that comes before it as its `dependencies`: its own, its parents' and its subtasks. */
function ordered(tasks) {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const children = Map.groupBy(tasks, (task) => task.parent);
  const lineage = (task) => (task ? [task, ...lineage(byId.get(task.parent))] : []);
  const entries = tasks.map((task) => {
    const parts = (children.get(task.id) ?? []).filter(({ status }) => status !== "proposed");
    const needed = [...lineage(task).flatMap((it) => it.dependencies), ...parts.map(({ id }) => id)];
    const heldBy = lineage(task).filter((it) => it !== task && SET_ASIDE.includes(it.status));
    return [task.id, { ...task, heldBy, dependencies: [...new Set(needed)].filter((id) => byId.has(id)) }];
  });
  return new Map(entries);
}

/**
 * What stands around one task: its `blockers` at any distance, nearest first, the `criticalPath` through them,
 * and as `nodes` those with the tasks up to `depth` steps before and after it.
 */
export function around(tasks, id, depth) {
  const byId = ordered(tasks);
  const [before, after, waits] = [new Map(), new Map(tasks.map((task) => [task.id, []])), new Map()];
  for (const task of byId.values()) {
    before.set(task.id, task.dependencies);
    for (const needed of task.dependencies) after.get(needed).push(task.id);
    waits.set(
      task.id,
      task.status === "pending" ? task.dependencies.filter((it) => !isSettled(byId.get(it))) : [],
    );
  }
  const awaited = [...reach([id], waits)];
  const parents = [id, ...awaited].flatMap((it) => byId.get(it)?.heldBy ?? []).map((task) => task.id);
  const blockers = [...new Set([...awaited, ...parents])];
  const near = new Set([id, ...blockers, ...reach([id], before, depth), ...reach([id], after, depth)]);
  return {
    nodes: [...byId.values()].filter((task) => near.has(task.id)),
    blockers: blockers.map((it) => byId.get(it)),
    criticalPath: awaited.length ? longestChain([id, ...awaited], waits) : [],
  };
}

/** The longest chain that ends at the first of `ids`, which holds all that it waits for. */
function longestChain(ids, waits) {
  const unseen = new Map(ids.map((id) => [id, 0]));
  for (const id of ids) for (const needed of waits.get(id)) unseen.set(needed, unseen.get(needed) + 1);
  // A task is queued by the last of those that wait for it, which is the farthest from the end.
  const [queue, next] = [[ids[0]], new Map()];
  for (const id of queue) {
    for (const needed of waits.get(id)) {
      unseen.set(needed, unseen.get(needed) - 1);
      if (!unseen.get(needed)) next.set(needed, id) && queue.push(needed);
    }
  }
  const chain = [];
  for (let id = queue.at(-1); id !== undefined; id = next.get(id)) chain.push(id);
  return chain;
}

/** The `limit` tasks nearest to `focus`, or else to the work at hand, along dependencies either way. */
export function nearWork(tasks, limit, focus) {
  if (tasks.length <= limit) return tasks;
  const states = Map.groupBy(tasks, stateOf);
  const busy = ["in_progress", "in_review", "needs_pm", "ready"].flatMap((state) => states.get(state) ?? []);
  const starts = focus ? [focus] : busy.slice(0, limit / 4).map((task) => task.id);
  const ranked = new Set([
    ...starts,
    ...reach(starts, linked(tasks, edgesAmong(tasks))),
    ...tasks.map((task) => task.id),
  ]);
  const nearest = new Set([...ranked].slice(0, limit));
  return tasks.filter((task) => nearest.has(task.id));
}
