/** Edits that keep a graph's dependencies in order. Nothing is checked here: the server says what is wrong. */

interface Linked {
  key: string;
  dependsOn: string[];
}

export function setDependency<Node extends Linked>(nodes: Node[], index: number, key: string, isWanted: boolean) {
  const node = nodes[index]!;
  const others = node.dependsOn.filter((it) => it !== key);
  return nodes.with(index, { ...node, dependsOn: isWanted ? [...others, key] : others });
}

/** What depended on the node follows it to a new key. */
export function replaceNode<Node extends Linked>(nodes: Node[], index: number, node: Node) {
  return redirect(nodes.with(index, node), nodes[index]!.key, [node.key]);
}

/** What depended on the node inherits its dependencies, so the order of the rest is kept. */
export function removeNode<Node extends Linked>(nodes: Node[], index: number) {
  const { key, dependsOn } = nodes[index]!;
  return redirect(
    nodes.toSpliced(index, 1),
    key,
    dependsOn.filter((it) => it !== key),
  );
}

function redirect<Node extends Linked>(nodes: Node[], from: string, to: string[]) {
  // In a draft another node may have the same key, and then what depends on it is still satisfied.
  if (nodes.some((it) => it.key === from)) return nodes;
  return nodes.map((node) => {
    const keys = node.dependsOn.flatMap((key) => (key === from ? to.filter((it) => it !== node.key) : key));
    return { ...node, dependsOn: [...new Set(keys)] };
  });
}
