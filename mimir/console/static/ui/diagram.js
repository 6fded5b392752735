// Boxes and the lines between them, to pan and zoom.
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/preact.js";
import { Button } from "./basics.js";
import { NODE, arrange } from "./layout.js";

const READABLE_ZOOM = 0.8;
const MARGIN = 24;

/** Each node is `{id, dependencies, kind, content}`. It opens at the `focus`, or the first kind in `startAt`. */
export function Diagram({ nodes, focus, startAt = [] }) {
  const shape = JSON.stringify(nodes.map((node) => [node.id, node.dependencies]));
  const { parts, width, height } = useMemo(() => arrange(nodes), [shape]);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const viewport = useRef();
  const [zoom, setZoom] = useState(1);
  const [pointed, setPointed] = useState();
  const lit = pointed ?? focus;

  function fitting() {
    const { clientWidth, clientHeight } = viewport.current;
    return Math.min(1, clientWidth / (width + 2 * MARGIN), clientHeight / (height + 2 * MARGIN));
  }
  useLayoutEffect(() => {
    setZoom(Math.max(fitting(), READABLE_ZOOM));
    requestAnimationFrame(() => {
      const start = ["focused", ...startAt, "node"].map((kind) =>
        viewport.current?.querySelector(`.${kind}`),
      );
      start.find(Boolean)?.scrollIntoView({ block: "center", inline: "center" });
    });
  }, []);
  function zoomTo(next) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewport.current;
    const centred = (offset, size) => ((offset + size / 2) * next) / zoom - size / 2;
    setZoom(next);
    requestAnimationFrame(() =>
      viewport.current.scrollTo(centred(scrollLeft, clientWidth), centred(scrollTop, clientHeight)),
    );
  }
  const pan = (event) => event.buttons === 1 && viewport.current.scrollBy(-event.movementX, -event.movementY);

  const box = ({ id, x, y }) => html`
    <div key=${id} class="node ${byId.get(id).kind} ${id === focus ? "focused" : ""}"
      style=${{ left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` }}
      onFocusIn=${() => setPointed(id)} onMouseEnter=${() => setPointed(id)} onMouseLeave=${() => setPointed()}>
      ${byId.get(id).content}
    </div>`;
  return html`
    <div class="graph">
      <div class="viewport" ref=${viewport} onMouseMove=${pan}>
        <div class="sheet" style=${{ width: `${width}px`, height: `${height}px`, padding: `${MARGIN}px`, zoom }}>
          ${parts.map(
            (part) => html`
            <div class="part" style=${{ translate: `${part.x}px ${part.y}px` }}>
              <svg aria-hidden="true">
                ${part.edges.map(({ from, to, path }) => html`<path d=${path} class=${[from, to].includes(lit) ? "lit" : ""} />`)}
              </svg>
              ${part.places.map(box)}
            </div>`,
          )}
        </div>
      </div>
      <div class="zoom">
        <${Button} icon="plus" label="Zoom in" onClick=${() => zoomTo(Math.min(zoom * 1.3, 1.7))} />
        <${Button} icon="minus" label="Zoom out" onClick=${() => zoomTo(Math.max(zoom / 1.3, fitting() / 1.3))} />
        <${Button} icon="maximize" label="Fit to the window" onClick=${() => zoomTo(fitting())} />
      </div>
    </div>`;
}
