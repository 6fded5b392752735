// The key travels only in a header, never in a cookie, so another site's page has nothing to act with.
import { store } from "./store.js";

const NAME = "mimir.key";

/** `{secret}` while signed in; otherwise perhaps the `{reason}` why not. */
export const session = store({ secret: sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME) });

/** Who the key belongs to: `{id, name, role, project}`. */
export const me = store(null);

export const isPlanner = () => ["admin", "pm"].includes(me.get().role);

/** The roles whose eyes this key may look through. */
export const visibleRoles = () => (isPlanner() ? ["PM", "WORKER", "QC"] : [me.get().role.toUpperCase()]);

/** A key from `mimir open` expires, so every tab shares it. One that was pasted stays in its tab. */
export function remember(secret, { everyTab }) {
  sessionStorage.removeItem(NAME);
  (everyTab ? localStorage : sessionStorage).setItem(NAME, secret);
  session.set({ secret });
}

export const isShared = () => localStorage.getItem(NAME) === session.get().secret;

export function forget(reason) {
  if (isShared()) localStorage.removeItem(NAME);
  sessionStorage.removeItem(NAME);
  session.set({ reason });
}

// A tab whose key has run out carries on once `mimir open` has signed another in.
addEventListener("storage", ({ key, newValue }) => {
  if (key === NAME && newValue && !session.get().secret) session.set({ secret: newValue });
});
