/** Lays each tree out in rings around its root, and the trees in rows. */

interface Tree<Self> {
  children: Self[];
}

export interface Placed<Node> {
  node: Node;
  parent?: Node;
  x: number;
  y: number;
}

/** The least distance between rings, and between neighbours on a ring. */
const RING = 92;
const SPACING = 110;
const MARGIN = { x: 85, y: 55 };
/** Labels are wider than they are tall, and so is a screen. */
const STRETCH = 1.25;
/** A small tree lies on a slope, where its labels cross neither its edges nor each other. */
const TILT = 0.42;

const leavesOf = <Node extends Tree<Node>>(node: Node): number =>
  node.children.reduce((sum, child) => sum + leavesOf(child), 0) || 1;

function orbit<Node extends Tree<Node>>(root: Node) {
  const turnPerLeaf = (2 * Math.PI) / leavesOf(root);
  const roomy = SPACING / turnPerLeaf;
  const first = Math.max(RING, 0.65 * roomy);
  const radii = [0, first, Math.max(first + RING, roomy)];
  const placed: Placed<Node>[] = [];

  // Every leaf has the same share of the turn, and a node stands in the middle of its leaves.
  const place = (node: Node, depth: number, from: number, parent?: Node) => {
    const angle = from + (leavesOf(node) * turnPerLeaf) / 2;
    const radius = radii[depth] ?? 0;
    placed.push({ node, parent, x: Math.cos(angle) * radius * STRETCH, y: Math.sin(angle) * radius });
    for (const child of node.children) {
      place(child, depth + 1, from, node);
      from += leavesOf(child) * turnPerLeaf;
    }
  };
  place(root, 0, (leavesOf(root) === 1 ? Math.PI : Math.PI / 2) - TILT);

  const [xs, ys] = [placed.map((it) => it.x), placed.map((it) => it.y)];
  const [left, top] = [Math.min(...xs) - MARGIN.x, Math.min(...ys) - MARGIN.y];
  return { placed, left, top, width: Math.max(...xs) + MARGIN.x - left, height: Math.max(...ys) + MARGIN.y - top };
}

export function layOut<Node extends Tree<Node>>(roots: Node[]): Placed<Node>[] {
  const clusters = roots.map(orbit);
  const rowWidth = Math.sqrt(1.8 * clusters.reduce((area, it) => area + it.width * it.height, 0));
  let [x, y, rowHeight] = [0, 0, 0];
  return clusters.flatMap(({ placed, left, top, width, height }) => {
    if (x > 0 && x + width / 2 > rowWidth) [x, y, rowHeight] = [0, y + rowHeight, 0];
    const moved = placed.map((it) => ({ ...it, x: it.x - left + x, y: it.y - top + y }));
    x += width;
    rowHeight = Math.max(rowHeight, height);
    return moved;
  });
}
