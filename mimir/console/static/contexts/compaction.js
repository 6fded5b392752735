// What one compaction, checkpoint or archiving removed from a conversation, wrote in its place, and kept.
import { all } from "../lib/api.js";
import { number, words } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html } from "../lib/preact.js";
import { amend } from "../lib/router.js";
import { Button, Section, Table } from "../ui/basics.js";
import { Dialog } from "../ui/overlays.js";
import { Loaded } from "../ui/states.js";
import { MESSAGE, Messages } from "./messages.js";

/** The messages that were live before an `entry` of the history, or that it added, by what became of them. */
function sorted(messages, entry) {
  const fate = ({ at, derived, archived, archivedBy }) => {
    if (archivedBy === entry.id) return "removed";
    if (new Date(at) > new Date(entry.at) || (archived && !(archivedBy > entry.id))) return "neither";
    return derived && at === entry.at ? "written" : "kept";
  };
  return Object.groupBy(
    messages.toSorted((a, b) => a.position - b.position),
    fate,
  );
}

export function Compaction({ conversationId: id, entry }) {
  const state = useLoad(() => all("conversationMessages(id: String!)", { id }, MESSAGE), [id, entry.id]);
  const close = () => amend({ entry: null });
  const title = `${words(entry.kind)} at iteration ${entry.iteration}`;
  function draw(messages) {
    const { removed = [], written = [], kept = [] } = sorted(messages, entry);
    const unknown = entry.change < 0 && "Release 0.1.0 did not record which.";
    return html`
      <${Section} title="Removed"><${Messages} messages=${removed} none=${unknown || "Nothing."} /><//>
      <${Section} title="Written in their place"><${Messages} messages=${written} none="Nothing." /><//>
      <${Section} title="Kept"><${Messages} messages=${kept} none="Nothing." /><//>`;
  }
  return html`
    <${Dialog} label=${title} kind="drawer" onClose=${close}>
      <header><h2 class="id">${title}</h2><${Button} kind="quiet" icon="x" label="Close" autofocus onClick=${close} /></header>
      <article>
        ${
          entry.steps.length > 0 &&
          html`
          <${Table} headers=${["Step", ">Tokens before", ">After"]}>
            ${entry.steps.map(
              ({ name, tokensBefore, tokensAfter, undone }) => html`
              <tr>
                <td>${words(name)}${undone && " (undone)"}</td>
                <td class="numeric">${number(tokensBefore)}</td>
                <td class="numeric">${number(tokensAfter)}</td>
              </tr>`,
            )}
          <//>`
        }
        <${Loaded} state=${state}>${draw}<//>
      </article>
    <//>`;
}
