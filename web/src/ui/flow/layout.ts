/** Places a graph's nodes, and routes its edges around them. Work flows down, which reads alike in both languages. */

import { Graph, layout } from "@dagrejs/dagre";

const NODE_WIDTH = 232;
/** By the number of lines on a card. */
const NODE_HEIGHTS = { 2: 76, 3: 100 };

export const nodeSize = (lines: Shape["lines"]) => ({ width: NODE_WIDTH, height: NODE_HEIGHTS[lines] });

/** Past these many edges, making them as short as can be, and then uncrossing them, would freeze the page. */
const MAX_EDGES = { shortened: 100, uncrossed: 600 };

export interface Shape {
  nodes: number;
  lines: 2 | 3;
  /** Pairs of indexes, from a dependency to its dependent. */
  edges: [number, number][];
}

interface Point {
  x: number;
  y: number;
}

/** The top left corner of each node, and an SVG path for each edge. */
export function layOut({ nodes, lines, edges }: Shape) {
  const graph = new Graph();
  const ranker = edges.length > MAX_EDGES.shortened ? "tight-tree" : "network-simplex";
  graph.setGraph({ nodesep: 28, ranksep: 56, ranker });
  const centres = Array.from({ length: nodes }, () => ({ ...nodeSize(lines), x: 0, y: 0 }));
  const routes = edges.map(() => ({ points: [] as Point[] }));
  centres.forEach((centre, index) => graph.setNode(`n${index}`, centre));
  edges.forEach(([from, to], index) => from !== to && graph.setEdge(`n${from}`, `n${to}`, routes[index]));
  layout(graph, { disableOptimalOrderHeuristic: edges.length > MAX_EDGES.uncrossed });

  return {
    corners: centres.map(({ x, y, width, height }) => ({ x: x - width / 2, y: y - height / 2 })),
    paths: edges.map(([from, to], index) => pathOf(centres[from]!, centres[to]!, routes[index]!.points)),
  };
}

function pathOf(from: Point & { height: number }, to: Point, points: Point[]) {
  if (from === to) return `M${from.x + NODE_WIDTH / 2},${from.y + 12} c34,10 34,-34 0,-24`;
  // An edge that closes a cycle runs upwards, and keeps to one side so as not to hide the edge that it answers.
  const [reach, aside] = to.y > from.y ? [from.height / 2, 0] : [-from.height / 2, NODE_WIDTH / 4];
  // Dagre gives a point in every gap between ranks and one in every rank. Only the latter are obstacles.
  const passes = points.slice(1, -1).filter((_, index) => index % 2 === 1);
  const curveTo = (x: number, y: number, last: Point) =>
    `C${last.x},${(last.y + y) / 2} ${x},${(last.y + y) / 2} ${x},${y}`;

  let last = { x: from.x + aside, y: from.y + reach };
  let path = `M${last.x},${last.y}`;
  for (const { x, y } of passes) {
    path += ` ${curveTo(x, y - reach, last)} V${y + reach}`;
    last = { x, y: y + reach };
  }
  const stem = Math.sign(reach) * 10;
  return `${path} ${curveTo(to.x + aside, to.y - reach - stem, last)} v${stem}`;
}
