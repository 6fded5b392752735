// One composition, the edits to it that are still on their way, and the undoing of those that arrived.
import { ApiError, get, mutate } from "../lib/api.js";
import { useLoad } from "../lib/live.js";
import { useRef, useState } from "../lib/preact.js";
import { route } from "../lib/router.js";

export const VIEWS = { full: "Full", sig: "Sig", def: "Def", custom: "Custom" };
export const BASES = { sig: "Sig", def: "Def", name: "Nothing" };
export const SELECTION = "path view base slices { startLine endLine tag comment anchor lost }";
export const UPDATE = "compositionUpdate(owner: OwnerInput!, change: CompositionChangeInput!)";

const SIZE = "lines symbols tokens";
const FIELDS = `version total { ${SIZE} } files { ${SELECTION} missing inheritedFrom size { ${SIZE} } }`;
const MOST_UNDOS = 50;
const STALE =
  "These files were changed elsewhere, so nothing was saved. They are shown as they are now: try again.";

/** By owner: its files as they were before each of this tab's edits, and the `version` that the last edit left. */
const histories = new Map();

/** A file as `restore` takes it. */
export const selectionOf = ({ path, view, base, slices }) => ({ path, view, base, slices });
export const ownFiles = ({ files }) => files.filter((file) => !file.inheritedFrom).map(selectionOf);

/** An edit that only adds is merged with what others did. Any other must be made to the version that was seen. */
const overwrites = ({ clear, remove, restore, put = [] }) =>
  clear || remove || restore || put.some((it) => it.slices);

export function useComposition(owner) {
  const [latest, setLatest] = useState();
  const [pending, setPending] = useState([]);
  const queue = useRef(Promise.resolve());
  const known = useRef();
  const { project } = route.get().params; // an edit that is waiting its turn stays with this project
  const name = JSON.stringify([project, owner]);
  const history = histories.get(name) ?? histories.set(name, { earlier: [] }).get(name);

  // One request at a time, so that quick clicks are applied, and answered, in order.
  function inTurn(request) {
    const answered = queue.current
      .then(request)
      .then((composition) => setLatest((known.current = composition)));
    queue.current = answered.catch(() => {});
    return answered;
  }
  const read = () => inTurn(() => get("composition(owner: OwnerInput!)", { owner }, FIELDS, { project }));
  // An edit is answered with the whole composition, so its own event needs no second reading.
  const editing = useRef();
  editing.current = pending.length > 0;
  const state = useLoad(() => editing.current || read(), [], ["task_composed", "index", "preset", "plan"]);

  /** `remember` is told what the edit replaced. The edit is sent against that version, so an undo loses nothing. */
  async function send(edit, remember) {
    const seen = editing.current ? null : latest.version; // else it follows from this tab's earlier edits
    async function request(tries = 3) {
      const before = known.current;
      const change = { ...edit, expectedVersion: (overwrites(edit) && seen) || before.version };
      try {
        const after = await mutate(UPDATE, { owner, change }, FIELDS, { project });
        remember(before, after);
        history.version = after.version;
        return after;
      } catch (error) {
        if (error.code !== "VERSION_CONFLICT") throw error;
        setLatest(
          (known.current = await get("composition(owner: OwnerInput!)", { owner }, FIELDS, { project })),
        );
        if (overwrites(edit) || !tries) throw new ApiError(STALE);
        return request(tries - 1);
      }
    }
    setPending((edits) => [...edits, edit]);
    try {
      await inTurn(() => request());
    } finally {
      setPending((edits) => edits.filter((it) => it !== edit));
    }
  }

  const change = (edit) =>
    send(edit, (before, after) => {
      const unbroken = before.version === history.version ? history.earlier.slice(1 - MOST_UNDOS) : [];
      history.earlier = before.version === after.version ? unbroken : [...unbroken, ownFiles(before)];
    });
  const canUndo = !pending.length && history.earlier.length > 0 && history.version === latest?.version;
  const undo = canUndo && (() => send({ restore: history.earlier.at(-1) }, () => history.earlier.pop()));

  // The owner's own paths as they will be, so that a box is ticked at once.
  const chosen = new Set(latest?.files.filter((file) => !file.inheritedFrom).map((file) => file.path));
  for (const { clear, remove = [], put = [] } of pending) {
    if (clear) chosen.clear();
    for (const path of remove) chosen.delete(path);
    for (const { path } of put) chosen.add(path);
  }
  return { state: { ...state, data: latest }, chosen, change, undo, busy: pending.length > 0 };
}
