// CodeMirror, completing from the schema.
import { html, useLayoutEffect, useRef } from "../lib/preact.js";
import * as cm from "../vendor/editor.js";

const { tags } = cm;
const COLOURS = cm.HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--violet)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.variableName], color: "var(--warn)" },
  { tag: [tags.propertyName, tags.attributeName], color: "var(--blue)" },
  { tag: [tags.atom, tags.typeName], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--muted)" },
]);
const THEME = cm.EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px/20px var(--mono)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-gutters, .cm-tooltip, .cm-panels": {
    background: "var(--surface)",
    color: "inherit",
    borderColor: "var(--line)",
  },
  ".cm-gutters": { color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "var(--hover)" },
  ".cm-selectionBackground": { background: "color-mix(in srgb, var(--accent) 25%, transparent) !important" },
});

/** It starts with `value`, and holds its own text from then on. */
export function QueryEditor({ label, schema, value, onChange }) {
  const host = useRef();
  const tell = useRef();
  tell.current = onChange;
  useLayoutEffect(() => {
    // In a shadow root it styles itself by constructed sheets. In the page it would add a <style>, which is forbidden.
    const root = host.current.attachShadow({ mode: "open" });
    const extensions = [
      cm.Prec.highest(cm.keymap.of([{ key: "Mod-Enter", run: () => true }])), // the workbench's key, not a new line
      cm.basicSetup,
      cm.graphql(schema),
      cm.syntaxHighlighting(COLOURS),
      THEME,
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({ "aria-label": label }),
      cm.EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && tell.current(state.doc.toString()),
      ),
    ];
    const view = new cm.EditorView({ root, parent: root, doc: value, extensions });
    return () => view.destroy();
  }, []);
  return html`<div ref=${host} class="editor code-editor" />`;
}
