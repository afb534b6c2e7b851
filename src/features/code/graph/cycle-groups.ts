/** The groups of two or more nodes that all reach each other. Tarjan's method, without recursion. */
export function cycleGroupsIn(next: ReadonlyMap<string, readonly string[]>): string[][] {
  const marks = new Map<string, { order: number; low: number; isOpen: boolean }>();
  const open: string[] = [];
  const cycleGroups: string[][] = [];
  const enter = (node: string): { node: string; mark: { order: number; low: number }; base: number; at: number } => {
    const mark = { order: marks.size, low: marks.size, isOpen: true };
    marks.set(node, mark);
    return { node, mark, base: open.push(node) - 1, at: 0 };
  };
  for (const start of next.keys()) {
    const trail = marks.has(start) ? [] : [enter(start)];
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const target = next.get(top.node)?.[top.at++];
      if (target !== undefined) {
        const known = marks.get(target);
        if (!known) trail.push(enter(target));
        else if (known.isOpen) top.mark.low = Math.min(top.mark.low, known.order);
        continue;
      }
      trail.pop();
      const caller = trail.at(-1);
      if (caller) caller.mark.low = Math.min(caller.mark.low, top.mark.low);
      if (top.mark.low < top.mark.order) continue;
      const cycleGroup = open.splice(top.base);
      for (const node of cycleGroup) marks.set(node, { order: 0, low: 0, isOpen: false });
      if (cycleGroup.length > 1) cycleGroups.push(cycleGroup.sort());
    }
  }
  return cycleGroups;
}

/** The nodes of the shortest way from a node back to itself, starting with that node. */
export function shortestLoop(
  next: ReadonlyMap<string, readonly string[]>,
  start: string,
  within: ReadonlySet<string>,
): string[] {
  const cameFrom = new Map<string, string | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const target of next.get(node) ?? []) {
      if (target === start) {
        const loop: string[] = [];
        for (let step: string | undefined = node; step !== undefined; step = cameFrom.get(step)) loop.push(step);
        return loop.reverse();
      }
      if (within.has(target) && !cameFrom.has(target)) cameFrom.set(target, node);
    }
  }
  return [];
}
