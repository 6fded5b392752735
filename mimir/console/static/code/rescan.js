// Asks for a scan. The server opens no path, so a process that holds the root must take the request up.
import { mutate } from "../lib/api.js";
import { usePassed } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { Button, Time } from "../ui/basics.js";
import { attempt } from "../ui/overlays.js";
import { Notice } from "../ui/states.js";

const PATIENCE_MILLISECONDS = 6000; // a watch looks for requests every two seconds
const NOBODY =
  "No process that holds the root has answered, so none seems to be running. " +
  "Run `mimir index` there. While `mimir index --watch` or `mimir work` runs, this button is enough.";

/** Changes the whitelist by `patch`, and asks for a scan. */
export const requestScan = (patch = {}) =>
  mutate("whitelistUpdate(patch: WhitelistPatchInput!)", { patch: { ...patch, rescan: "requested" } });

export function Rescan({ rescan, rescanAt }) {
  const isOverdue = usePassed(Date.parse(rescanAt) + PATIENCE_MILLISECONDS) && rescan === "requested";
  const state = { requested: "A scan was asked for", running: "A scan began", done: "Rescanned" }[rescan];
  return html`
    <div class="actions">
      <${Button} icon="refresh-cw" onClick=${() => attempt(() => requestScan())}>Rescan<//>
      <span class="muted" role="status">${state && html`${state} <${Time} at=${rescanAt} />.`}</span>
    </div>
    ${isOverdue && html`<${Notice} tone="warn" text=${NOBODY} />`}`;
}
