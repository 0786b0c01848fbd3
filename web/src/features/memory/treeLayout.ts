/** Lays each tree out from left to right, with a line for every leaf so that no label covers another. */

interface Tree<Self> {
  children: Self[];
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are those of its top left corner. */
export interface Placed<Node> extends Size {
  node: Node;
  parent?: Node;
  x: number;
  y: number;
}

/** The room for the edges between a node and its children, and the room between two lines. */
const GAP = { x: 28, y: 4 };
/** The room around a tree. A root's label lies in it, below the root and wider than it. */
const MARGIN = { x: 16, y: 12 };
const ROOT_BOX = { width: 120, height: 116 };
/** The shape of a screen, which the rows of trees aim for. */
const ASPECT = 1.8;

function layOutTree<Node extends Tree<Node>>(root: Node, sizeOf: (node: Node) => Size) {
  const placed: Placed<Node>[] = [];

  /** Places a node level with the middle of its children, and gives the height that they all take. */
  const place = (node: Node, x: number, top: number, parent?: Node): number => {
    const size = sizeOf(node);
    const entry = { node, parent, x, y: top, ...size };
    placed.push(entry);
    let below = top;
    for (const child of node.children) below += place(child, x + size.width + GAP.x, below, node);
    const height = Math.max(below - top, size.height + GAP.y);
    entry.y += (height - size.height) / 2;
    return height;
  };
  const height = place(root, (ROOT_BOX.width - sizeOf(root).width) / 2, 0);

  const padding = Math.max(MARGIN.y, (ROOT_BOX.height - height) / 2);
  return {
    placed: placed.map((it) => ({ ...it, y: it.y + padding })),
    width: Math.max(ROOT_BOX.width, ...placed.map((it) => it.x + it.width)) + MARGIN.x,
    height: height + 2 * padding,
  };
}

/** The trees go in rows, which are no wider than `widest` unless one tree is. */
export function layOut<Node extends Tree<Node>>(
  roots: Node[],
  sizeOf: (node: Node) => Size,
  widest: number,
): Placed<Node>[] {
  const trees = roots.map((root) => layOutTree(root, sizeOf));
  const rowWidth = Math.sqrt(ASPECT * trees.reduce((area, it) => area + it.width * it.height, 0));
  let [x, y, rowHeight] = [0, 0, 0];
  return trees.flatMap(({ placed, width, height }) => {
    if (x > 0 && (x + width / 2 > rowWidth || x + width > widest)) [x, y, rowHeight] = [0, y + rowHeight, 0];
    const moved = placed.map((it) => ({ ...it, x: it.x + x, y: it.y + y }));
    x += width;
    rowHeight = Math.max(rowHeight, height);
    return moved;
  });
}
