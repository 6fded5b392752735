// Dialogs and toasts. The browser's own <dialog> holds the focus, and gives it back on Escape.
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { store } from "../lib/store.js";
import { Button } from "./basics.js";
import { FormError } from "./forms.js";
import { Notice, Sentence } from "./states.js";

const modal = store(null);
const message = store(null);

export const openModal = modal.set;
export const closeModal = () => modal.set(null);
export const toast = (text, { tone = "", undo } = {}) => message.set({ text, tone, undo });

/** Runs an action that has no form to show its failure in. */
export async function attempt(action, success) {
  try {
    await action();
    if (success) toast(success);
  } catch (error) {
    toast(error.message, { tone: "bad" });
  }
}

/** A click outside closes it, unless it `holdsInput` that would be lost. */
export function Dialog({ label, kind = "", holdsInput, onClose = closeModal, children }) {
  const element = useRef();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  const onMouseDown = (event) => event.target === element.current && !holdsInput && onClose();
  // The key itself is handled, since a browser lets a page refuse only one `cancel` in a row.
  function dismiss(event) {
    if (event.defaultPrevented || event.target.closest("dialog") !== element.current) return;
    event.preventDefault();
    onClose();
  }
  const onKeyDown = (event) => event.key === "Escape" && dismiss(event);
  return html`
    <dialog ref=${element} class=${kind} aria-label=${label} onCancel=${dismiss} onKeyDown=${onKeyDown}
      onMouseDown=${onMouseDown}>
      ${children}
    </dialog>`;
}

/** Thrown by a form's `onSubmit` to show something first. The form's button then reads `action`. */
export class AskFirst extends Error {
  constructor(action, content) {
    super();
    Object.assign(this, { action, content });
  }
}

/**
 * A form in a dialog, which asks before it discards its `draft`. If `onSubmit` throws, the form stays as it was typed
 * and says why. `onSubmit(confirmed)` is told whether these very values have been asked about.
 */
export function FormDialog({ title, action, danger, kind, draft, onSubmit, children }) {
  const [{ busy, error, beside, about }, setState] = useState({});
  const form = useRef();
  const values = JSON.stringify(draft?.edited);
  const question = error instanceof AskFirst && about === values && error;
  const confirmed = useRef();

  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    if (question) confirmed.current = { values };
    setState({ busy: true });
    try {
      await onSubmit(Boolean(confirmed.current) && confirmed.current.values === values);
      draft?.discard();
      closeModal();
    } catch (error) {
      const field = error.field && form.current?.elements.namedItem(error.field);
      setState({ error, beside: Boolean(field), about: values });
      field?.focus?.();
    }
  }
  function close() {
    const isTyped = draft?.isEdited || form.current.querySelector("[role=combobox]:invalid");
    if (isTyped && !confirm("Discard what you have typed?")) return;
    draft?.discard();
    closeModal();
  }
  function onKeyDown(event) {
    const sends = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (sends && !event.defaultPrevented) form.current.requestSubmit();
  }
  return html`
    <${Dialog} label=${title} kind=${kind} holdsInput onClose=${close}>
      <form ref=${form} onSubmit=${submit} onKeyDown=${onKeyDown}>
        <h2>${title}</h2>
        ${draft?.restored && html`<${Notice} tone="accent" text="This has what you typed earlier and did not send." />`}
        <div class="fields"><${FormError.Provider} value=${error}>${children}<//></div>
        ${question && html`<div class="question" role="alert">${question.content}</div>`}
        ${error?.message && !beside && html`<${Notice} text=${error.message} />`}
        <footer>
          <${Button} onClick=${close}>Close<//>
          <${Button} type="submit" kind=${danger ? "danger" : "primary"} aria-busy=${busy}>${question.action ?? action}<//>
        </footer>
      </form>
    <//>`;
}

export function confirmDelete(title, consequence, remove) {
  openModal(
    html`<${FormDialog} title=${title} action="Delete" danger onSubmit=${remove}><p>${consequence}</p><//>`,
  );
}

export function CopyButton({ text, children = "Copy" }) {
  async function copy() {
    if (!navigator.clipboard) throw new Error("Browsers allow copying only over HTTPS or on localhost.");
    await navigator.clipboard.writeText(text);
  }
  return html`<${Button} icon="copy" onClick=${() => attempt(copy, "Copied.")}>${children}<//>`;
}

export function Overlays() {
  useLayoutEffect(() => closeModal, []); // a form must not outlive the project that it was opened in
  return html`${modal.use()}<${Toast} />`;
}

function Toast() {
  const shown = message.use();
  const element = useRef();
  useEffect(() => {
    // Shown anew each time, to come above whichever dialog is open.
    element.current.togglePopover(false);
    if (!shown) return;
    element.current.showPopover();
    const timer = setTimeout(() => message.set(null), shown.undo ? 20_000 : shown.tone ? 9000 : 3000);
    return () => clearTimeout(timer);
  }, [shown]);
  return html`
    <div ref=${element} popover="manual" class="toast ${shown?.tone}" role="status">
      ${shown && html`<${Sentence} text=${shown.text} />`}
      ${shown?.undo && html`<button type="button" onClick=${() => attempt(shown.undo, "Undone.")}>Undo</button>`}
    </div>`;
}
