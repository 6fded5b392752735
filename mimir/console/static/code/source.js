// A file's text, numbered and coloured, with the lines of its sig and def views marked.
import { get } from "../lib/api.js";
import { number } from "../lib/format.js";
import { useLoad } from "../lib/live.js";
import { html, useEffect, useMemo, useRef } from "../lib/preact.js";
import { colouredLines, drawLine } from "../ui/highlight.js";

const LINE_HEIGHT = 20;
const BLOCK_LINES = 100;
const RANGE = "startLine endLine";
const FIELDS = `path language text sigRanges { ${RANGE} } defRanges { ${RANGE} } symbols { name kind ${RANGE} }
  sizes { full { lines tokens } sig { tokens } def { tokens } }`;

export const useFile = (path) =>
  useLoad(() => get("fileViews(path: String!)", { path }, FIELDS), [path], ["index"]);

export const Legend = ({ sizes }) => html`
  <div class="legend">
    <span class="status"><i class="swatch sig" />Sig: ${number(sizes.sig.tokens)} tokens</span>
    <span class="status"><i class="swatch def" />Def: ${number(sizes.def.tokens)}</span>
    <span>Full: ${number(sizes.full.tokens)}</span>
  </div>`;

function drawLines({ path, language, text, sigRanges, defRanges }) {
  const views = [];
  for (const [view, ranges] of Object.entries({ def: defRanges, sig: sigRanges })) {
    for (const { startLine, endLine } of ranges)
      for (let line = startLine; line <= endLine; line++) views[line] = view;
  }
  const lines = colouredLines(
    text.replace(/\n$/, ""),
    language === "text" ? path.split(".").at(-1) : language,
  );
  const drawn = lines.map(
    (pieces, n) => html`<div class=${views[n + 1]} data-line=${n + 1}>${drawLine(pieces)}</div>`,
  );
  // In blocks, of which the browser lays out only those in sight.
  const blocks = Map.groupBy(drawn, (_, n) => Math.floor(n / BLOCK_LINES));
  return [...blocks.values()].map(
    (block) => html`<div style=${{ height: `${block.length}lh` }}>${block}</div>`,
  );
}

/**
 * With `onSelect`, dragging chooses a range, and with `onLine` a click chooses a line.
 * Ranges lie over the text, so a drag redraws none of it.
 */
export function Source({ file, slices = [], selected, onSelect, onLine }) {
  const text = useMemo(() => html`<div class="text">${drawLines(file)}</div>`, [file]);
  const sheet = useRef();
  const anchor = useRef();
  useEffect(() => {
    if (!anchor.current) sheet.current.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }, [selected?.startLine, selected?.endLine]);

  function drag(event) {
    if (!anchor.current) return;
    const below = Math.floor((event.clientY - sheet.current.getBoundingClientRect().top) / LINE_HEIGHT);
    const line = Math.min(Math.max(below + 1, 1), file.sizes.full.lines);
    sheet.current.querySelector(`[data-line="${line}"]`)?.scrollIntoView({ block: "nearest" });
    onSelect({ startLine: Math.min(anchor.current, line), endLine: Math.max(anchor.current, line) });
  }
  function start(event) {
    if (event.button) return;
    anchor.current =
      (event.shiftKey && selected?.startLine) || Number(event.target.closest("[data-line]")?.dataset.line);
    sheet.current.setPointerCapture(event.pointerId);
    drag(event);
  }
  const dragging = onSelect && {
    onPointerDown: start,
    onPointerMove: drag,
    onLostPointerCapture: () => (anchor.current = null),
  };
  function onClick({ target }) {
    const line = target.closest("[data-line]")?.dataset.line;
    if (line && getSelection().isCollapsed) onLine?.(line);
  }
  const band = (kind, { startLine, endLine, tag }) => html`
    <div class="band ${kind}" style=${{ top: `${(startLine - 1) * LINE_HEIGHT}px`, height: `${(endLine - startLine + 1) * LINE_HEIGHT}px` }}>
      ${tag && html`<span>${tag}</span>`}
    </div>`;
  return html`
    <div class="source" role="region" aria-label="Source" tabindex="0">
      <div ref=${sheet} class=${onSelect && "selects"} style=${{ lineHeight: `${LINE_HEIGHT}px` }} onClick=${onClick} ...${dragging}>
        ${text}
        ${slices.map((slice) => !slice.lost && band("slice", slice))}
        ${selected && band("selected", selected)}
      </div>
    </div>`;
}
