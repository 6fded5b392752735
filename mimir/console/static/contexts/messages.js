// Stored messages, in OpenAI's or Anthropic's shape, as a person reads them.
import { count, words } from "../lib/format.js";
import { html } from "../lib/preact.js";
import { useFirst } from "../ui/basics.js";
import { Prose } from "../ui/prose.js";
import { Sentence } from "../ui/states.js";

export const MESSAGE = "id position message tokens derived archived archivedBy at";

/** The text of a message or of a part of one. A call of a tool reads as in the runner's log. */
function textOf(part) {
  if (part === null || typeof part !== "object") return String(part ?? "");
  if (Array.isArray(part)) return part.map(textOf).filter(Boolean).join("\n");
  const call = part.function ?? (part.name && (part.input ?? part.arguments) && part);
  if (call) return `> ${call.name} ${call.arguments ?? JSON.stringify(call.input)}`;
  return textOf([
    part.text ?? part.content ?? part.output ?? `[${part.type}]`.repeat(!part.role),
    part.tool_calls,
  ]);
}

export function Messages({ messages, none }) {
  const [shown, more] = useFirst(messages, 50);
  if (!messages.length) return html`<p class="muted"><${Sentence} text=${none} /></p>`;
  return html`
    <ol class="messages">
      ${shown.map(
        ({ id, message, tokens }) => html`
        <li key=${id} class="panel">
          <header><strong>${words(String(message.role ?? message.type))}</strong><small>${count(tokens, "token")}</small></header>
          <${Prose} plain text=${textOf(message)} limit=${500} />
        </li>`,
      )}
    </ol>
    ${more}`;
}
