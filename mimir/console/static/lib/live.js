// Keeps what is on screen current, from one long poll of the project's events.
import { changes, get, nounOf, serverNow } from "./api.js";
import { useEffect, useState } from "./preact.js";
import { store } from "./store.js";

export const EVERYTHING = "*";
const FEED = "events(after: Int!, waitSeconds: Float!, first: Int!)";
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const online = store(true);

/** Follows the feed from `cursor`, and gives the function that stops. */
export function follow(cursor) {
  let polling;

  async function poll(signal) {
    while (!signal.aborted) {
      try {
        const wanted = { after: cursor, waitSeconds: online.get() ? 15 : 0, first: 1000 };
        const feed = await get(FEED, wanted, "items { kind taskId } cursor", { signal });
        // A project that was deleted and made again, as the demo's is, counts its events from 1.
        const latest = feed.items.length ? feed : await get("progress", {}, "cursor", { signal });
        const unbroken = online.get() && latest.cursor >= cursor;
        cursor = Math.min(feed.cursor, latest.cursor);
        changes.set(unbroken ? feed.items : [{ kind: EVERYTHING }]);
        online.set(true);
        await pause(300);
      } catch {
        if (!signal.aborted) online.set(false);
        await pause(2000);
      }
    }
  }

  // A browser opens six connections to a server at most, so a hidden tab gives its own up.
  function restart() {
    polling?.abort();
    polling = new AbortController();
    if (!document.hidden) poll(polling.signal);
  }

  // A local server stops when nothing has used it for a while, so even a hidden tab shows that it is open.
  const presence = setInterval(() => document.hidden && get("me", {}, "id").catch(() => {}), 240_000);

  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    document.removeEventListener("visibilitychange", restart);
    clearInterval(presence);
    polling.abort();
  };
}

/**
 * Calls `load` when `inputs` change, and again after a change of one of the `nouns`, such as "task" or "task_created".
 * Gives `{data}` or `{error, retry}`; while loading new inputs, only the `{previous}` data.
 */
export function useLoad(load, inputs, nouns = []) {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState({});
  useEffect(() => {
    let wanted = true;
    let running = false;
    let outdated = false;

    async function run() {
      outdated = running;
      if (running) return;
      running = true;
      try {
        const data = await load();
        if (wanted) setState({ key, data });
      } catch (error) {
        const keeps = (old) => old.key === key && old.data && error.code === "UNAVAILABLE";
        if (wanted) setState((old) => (keeps(old) ? old : { key, error, retry: run }));
      }
      running = false;
      if (wanted && outdated) run();
    }

    run();
    const unsubscribe = changes.subscribe((changed) => {
      const matters = ({ kind }) =>
        kind === EVERYTHING || nouns.includes(kind) || nouns.includes(nounOf(kind));
      if (changed.some(matters)) run();
    });
    return () => {
      wanted = false;
      unsubscribe();
    };
  }, [key]);
  return state.key === key ? state : { previous: state.data };
}

/** `value`, once it has stopped changing, so that typing makes one request. */
export function useSettled(value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 200);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Reloads what has no events of its own, every few seconds. */
export function usePolling(kind) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || changes.set([{ kind }]), 2000);
    return () => clearInterval(timer);
  }, []);
}

/** Whether the server's clock has passed `time`, in milliseconds. The component is drawn again when it does. */
export function usePassed(time) {
  const [, redraw] = useState();
  const left = time - serverNow();
  useEffect(() => {
    if (!(left > 0)) return;
    const timer = setTimeout(() => redraw({}), Math.min(left, 60_000));
    return () => clearTimeout(timer);
  });
  return left <= 0;
}
