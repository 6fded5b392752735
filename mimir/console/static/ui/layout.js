// Where each node of a diagram goes. A node is `{id, dependencies}`, and stands to the right of those.
import { Graph, layout } from "../vendor/dagre.js";

export const NODE = { width: 208, height: 64 };
const GAP = 28;
const ROW_WIDTH = 5 * (NODE.width + GAP);

/** What lies one to `depth` steps from `ids`. */
export function reach(ids, next, depth = Infinity) {
  const found = new Set();
  for (let step = 0; ids.length && step < depth; step++) {
    ids = ids.flatMap((id) => next.get(id) ?? []).filter((id) => !found.has(id) && found.add(id));
  }
  return found;
}

/** The `[needed, dependent]` pairs among some nodes. */
export function edgesAmong(nodes) {
  const shown = new Set(nodes.map((node) => node.id));
  return nodes.flatMap(({ id, dependencies }) =>
    dependencies.filter((it) => shown.has(it)).map((it) => [it, id]),
  );
}

/** The edges that no longer path implies. */
function essential(edges) {
  const into = Map.groupBy(edges, ([, to]) => to);
  const before = new Map([...into].map(([id, own]) => [id, own.map(([from]) => from)]));
  return [...into].flatMap(([id, own]) => {
    const implied = reach(before.get(id), before);
    // Folding subtasks can make a cycle, in which every edge implies the others.
    return implied.has(id) ? own : own.filter(([from]) => !implied.has(from));
  });
}

export function linked(nodes, edges) {
  const neighbours = new Map(nodes.map((node) => [node.id, []]));
  for (const [a, b] of edges) {
    neighbours.get(a).push(b);
    neighbours.get(b).push(a);
  }
  return neighbours;
}

function connectedParts(nodes, edges) {
  const neighbours = linked(nodes, edges);
  const first = new Map();
  for (const { id } of nodes) {
    if (!first.has(id)) for (const member of [id, ...reach([id], neighbours)]) first.set(member, id);
  }
  return [...Map.groupBy(neighbours.keys(), (id) => first.get(id)).values()];
}

function layOut(ids, edges) {
  // Dagre keeps nodes in plain objects, so they go by number: an id may be "constructor".
  const index = new Map(ids.map((id, n) => [id, String(n)]));
  const own = edges.filter(([from]) => index.has(from));
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: 16,
    edgesep: 8,
    ranksep: 56,
    ranker: "tight-tree",
  });
  for (const n of index.values()) graph.setNode(n, { ...NODE });
  for (const [from, to] of own) graph.setEdge(index.get(from), index.get(to), {});
  layout(graph);
  const corner = ({ x, y }) => ({ x: x - NODE.width / 2, y: y - NODE.height / 2 });
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    places: ids.map((id) => ({ id, ...corner(graph.node(index.get(id))) })),
    edges: own.map(([from, to]) => {
      const [start, end] = [from, to].map((id) => graph.node(index.get(id)));
      const bends = graph.edge(index.get(from), index.get(to)).points.slice(1, -1);
      return {
        from,
        to,
        path: curve(
          start,
          bends.filter((_, n) => n % 2),
          end,
        ),
      };
    }),
  };
}

/** Runs level through each column that it passes, and curves in the gaps between them. */
function curve(start, passed, end) {
  const half = NODE.width / 2;
  let last = start;
  let path = `M${start.x + half},${start.y}`;
  for (const next of [...passed, end]) {
    const middle = (last.x + next.x) / 2;
    path += `H${last.x + half}C${middle},${last.y} ${middle},${next.y} ${next.x - half},${next.y}`;
    last = next;
  }
  return path;
}

/** Lays out each connected part alone, and packs them in rows, the largest first. */
export function arrange(nodes) {
  const edges = essential(edgesAmong(nodes));
  const parts = connectedParts(nodes, edges)
    .sort((a, b) => b.length - a.length)
    .map((ids) => layOut(ids, edges));
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const part of parts) {
    if (x && x + part.width > ROW_WIDTH) [x, y] = [0, height + GAP];
    Object.assign(part, { x, y });
    [width, height] = [Math.max(width, x + part.width), Math.max(height, y + part.height)];
    x += part.width + GAP;
  }
  return { parts, width, height };
}
