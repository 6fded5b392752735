// What has been typed and not sent. It stays in the tab through a reload, a change of page and a key that runs out.
import { useRef, useState } from "./preact.js";
import { route } from "./router.js";

const PREFIX = "mimir.draft ";

/**
 * A form's `values`: the `initial` ones, with those `edited`. `bind(name)` gives the props of a field.
 * The edits are kept under `name` until they are discarded, and `restored` says that some were found there.
 * `version` is that of the `initial` values when the edits began.
 */
export function useDraft(name, initial = {}) {
  const [key] = useState(`${PREFIX}${route.get().params.project} ${name}`);
  const [found] = useState(() => JSON.parse(sessionStorage.getItem(key)));
  const [edited, setEdited] = useState(found?.edited ?? {});
  const latest = useRef(edited);
  const { version } = found ?? initial;

  function replace(next) {
    setEdited((latest.current = next));
    sessionStorage.removeItem(key);
    try {
      if (Object.keys(next).length) sessionStorage.setItem(key, JSON.stringify({ edited: next, version }));
    } catch {
      // The tab's storage is full, so this draft lasts only as long as its form.
    }
  }
  const edit = (fields) => replace({ ...latest.current, ...fields });
  const values = { ...initial, ...edited };
  return {
    values,
    edited,
    version,
    edit,
    replace,
    restored: Boolean(found),
    isEdited: Object.keys(edited).length > 0,
    discard: () => replace({}),
    bind: (name) => ({ name, value: values[name], onChange: (value) => edit({ [name]: value }) }),
  };
}

export function discardDrafts() {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}
