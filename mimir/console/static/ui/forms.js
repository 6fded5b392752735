import { ApiError } from "../lib/api.js";
import { matcher } from "../lib/format.js";
import { createContext, html, useContext, useId, useLayoutEffect, useRef, useState } from "../lib/preact.js";
import { Button } from "./basics.js";
import { Sentence } from "./states.js";

const SUGGESTIONS = 50;

/** The error that a form's last sending met, for the field that it names. */
export const FormError = createContext();

/** Saves against the version that was opened. After one warning of a conflict, it saves regardless. */
export function useVersion(opened) {
  const expected = useRef(opened);
  return async (save) => {
    try {
      return await save(expected.current);
    } catch (error) {
      if (error.code !== "VERSION_CONFLICT") throw error;
      expected.current = null;
      throw new ApiError(
        "This changed while you were editing. Save again to apply the fields that you edited.",
      );
    }
  };
}

/** `[props, message]`: what marks a control as wrong, and the text to put below it. */
function useProblem(name, own) {
  const id = useId();
  const error = useContext(FormError);
  const text = own || (name && error?.field === name && error.message);
  if (!text) return [{ name }];
  return [
    { name, "aria-invalid": true, "aria-describedby": id },
    html`<small id=${id} class="problem" role="alert"><${Sentence} text=${text} /></small>`,
  ];
}

/** A line of text; with `rows` a text area; with `options`, which maps values to labels, a menu. */
export function Field({ label, name, hint, value, onChange, options, ...rest }) {
  const id = useId();
  const [marks, problem] = useProblem(name);
  const tag = options ? "select" : rest.rows ? "textarea" : "input";
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${tag} id=${id} value=${value ?? ""} onInput=${(event) => onChange(event.target.value)} ...${marks} ...${rest}>
        ${options && Object.entries(options).map(([option, text]) => html`<option value=${option}>${text}</option>`)}
      <//>
      ${problem ?? (hint && html`<small>${hint}</small>`)}
    </div>`;
}

export const Check = ({ label, value, onChange }) => html`
  <label class="check">
    <input type="checkbox" checked=${value} onChange=${(event) => onChange(event.target.checked)} />${label}
  </label>`;

/**
 * A text box that offers the `choices`, `{id, title}`, that match what is typed.
 * One that `insists` takes a typed id as chosen, and holds its form back while it has any other text.
 */
export function Picker({ label, name, placeholder = label, choices, onPick, insists }) {
  const id = useId();
  const input = useRef();
  const [{ text = "", open, active = 0, refused }, setState] = useState({});
  const matches = matcher(text);
  const found = open ? choices.filter((choice) => matches(choice.id, choice.title)) : [];
  const offered = found.sort((a, b) => (b.id === text) - (a.id === text)).slice(0, SUGGESTIONS);
  const unpicked = insists && text.trim() ? `Choose “${text.trim()}” from the list, or clear it.` : "";
  const [marks, problem] = useProblem(name, refused && unpicked);
  useLayoutEffect(() => input.current.setCustomValidity(unpicked), [unpicked]);

  function pick(event, choice) {
    event.preventDefault();
    setState({});
    onPick(choice.id);
  }
  function leave(event) {
    const named = insists && choices.find((choice) => choice.id === text.trim());
    if (named) pick(event, named);
    else setState(insists ? { text } : {});
  }
  function onInvalid(event) {
    event.preventDefault();
    setState({ text, refused: true });
    input.current.focus();
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step)
      setState({ text, open: true, active: open ? (active + step + offered.length) % offered.length : 0 });
    else if (open && event.key === "Enter") offered[active] && pick(event, offered[active]);
    else if (open && event.key === "Escape") setState(insists ? { text } : {});
    else return;
    event.preventDefault();
  }
  return html`
    <div class="picker">
      <input ref=${input} role="combobox" aria-label=${label} placeholder=${placeholder} autocomplete="off" value=${text}
        aria-expanded=${Boolean(open)} aria-controls=${id} aria-activedescendant="${id}-${active}"
        onInput=${(event) => setState({ text: event.target.value, open: true })} onKeyDown=${onKeyDown}
        onClick=${() => setState({ text, open: true })} onBlur=${leave} onInvalid=${onInvalid} ...${marks} />
      ${
        open &&
        html`
        <ul id=${id} role="listbox" tabindex="-1">
          ${offered.map(
            (choice, n) => html`
            <li id="${id}-${n}" role="option" aria-selected=${n === active} ref=${n === active ? reveal : null}
              onMouseDown=${(event) => pick(event, choice)}>
              <span class="id">${choice.id}</span> ${choice.title}
            </li>`,
          )}
          ${!offered.length && html`<li class="muted">Nothing matches.</li>`}
        </ul>`
      }
      ${problem}
    </div>`;
}

export const reveal = (element) => void element?.scrollIntoView({ block: "nearest" });

/** Some of the `choices`, by id. */
export const Chips = ({ label, name, choices, value, onChange }) => html`
  <div class="field">
    <span>${label}</span>
    <${Picker} label=${label} name=${name} placeholder="Type to find…" insists onPick=${(id) => onChange([...value, id])}
      choices=${choices.filter((choice) => !value.includes(choice.id))} />
    <div class="chips">
      ${value.map(
        (id) => html`
        <span class="chip">
          ${id}
          <${Button} kind="quiet" icon="x" label="Remove ${id}" onClick=${() => onChange(value.filter((it) => it !== id))} />
        </span>`,
      )}
    </div>
  </div>`;
