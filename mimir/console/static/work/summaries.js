// One copy of every task's summary, for all pages. After a change, only the tasks around it are fetched again.
import { changes, get, nounOf } from "../lib/api.js";
import { EVERYTHING } from "../lib/live.js";

const MOST_CHANGED = 500; // past this, fetching everything is as quick

let copy;
let queue = Promise.resolve();

/** Call it on leaving a project, whose events then no longer arrive. */
export function forgetSummaries() {
  copy = { byId: new Map(), list: [], changed: new Set(), isWhole: false };
}
forgetSummaries();

changes.subscribe((events) => {
  for (const { kind, taskId } of events) {
    if (kind === EVERYTHING || nounOf(kind) === "plan") copy.isWhole = false;
    else if (taskId) copy.changed.add(taskId);
  }
});

/** `{byId, list}`, as they are now. */
export function loadSummaries() {
  const loaded = queue.then(() => refresh(copy));
  queue = loaded.catch(() => {});
  return loaded;
}

async function refresh(own) {
  const around = own.isWhole && own.changed.size <= MOST_CHANGED ? withFormerNeighbours(own) : null;
  if (around?.length === 0) return { byId: own.byId, list: own.list };
  Object.assign(own, { changed: new Set(), isWhole: true });
  try {
    let fetched = await get("taskSummaries(around: [String!])", { around });
    const found = new Set(fetched.map((task) => task.id));
    const deleted = new Set(around?.filter((id) => !found.has(id)));
    const freed = own.list.filter((task) => task.dependencies.some((id) => deleted.has(id)));
    if (freed.length)
      fetched = [
        ...fetched,
        ...(await get("taskSummaries(around: [String!])", { around: freed.map(({ id }) => id) })),
      ];
    const kept = around ? own.list.filter((task) => !deleted.has(task.id)) : [];
    own.byId = new Map([...kept, ...fetched].map((task) => [task.id, task]));
    own.list = [...own.byId.values()];
  } catch (error) {
    own.isWhole = false;
    throw error;
  }
  return { byId: own.byId, list: own.list };
}

/** The server knows who waits for a task now, but not the parent that it has left. */
function withFormerNeighbours({ changed, byId }) {
  return [...new Set([...changed].flatMap((id) => [id, byId.get(id)?.parent ?? id]))];
}
