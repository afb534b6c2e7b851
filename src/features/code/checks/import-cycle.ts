import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { cycleGroupsIn, shortestLoop } from '../graph/cycle-groups.ts';
import { erasedAmong } from '../graph/erased-imports.ts';
import { type Edge, type Graph, placeOfEdge, unitOf } from '../graph/graph.ts';
import { cruiserFindings } from '../project-tools/cruiser.ts';
import { handedOver } from '../project-tools/handover.ts';

const MOST_STARTS = 200;
const MOST_STEPS_SHOWN = 12;

export const importCycle: Check = {
  id: 'import-cycle',
  category: 'fitness',
  summary: 'Modules import each other in a circle.',
  explanation: `Reads JavaScript, TypeScript, Python and Go. Modules that all reach each other get one finding, which shows their shortest cycle.

- **warning**: the cycle is there when the modules load.
- **info**: it closes only through imports of types, or imports inside functions.

After \`harness-gc trust\`, the project's own dependency-cruiser answers for JavaScript and TypeScript, if it has a rule against cycles. There is no fix.`,
  needs: [],

  async find(context) {
    return handedOver(
      context,
      importCycles,
      'depcruise',
      async (tool) => (await cruiserFindings(context)(tool)).cycles,
    );
  },
};

async function importCycles(context: CheckContext, graph: Graph): Promise<Observation[]> {
  const own = new Set(graph.own);
  // A Go test may import what imports its package.
  const edges = graph.edges.filter(
    ({ from, to }) =>
      own.has(from) && !from.endsWith('_test.go') && !graph.modules.get(from)?.isLeftOutOfBuild && unitOf(from) !== to,
  );
  const eager = edges.filter((edge) => edge.timing === 'eager' && !isOwnPackage(edge));
  const suspects = new Set(cycleGroupsIn(nextOf(byUnitOf(eager))).flat());
  const closing = eager.filter(({ from, to }) => suspects.has(unitOf(from)) && suspects.has(to));
  const erased = await erasedAmong(context, closing);
  const atLoad = cycleGroupsOf(closing.filter((edge) => !erased.has(edge)));
  const tangled = new Set(atLoad.flatMap(({ members }) => members));
  const harmless = cycleGroupsOf(edges).filter(({ members }) => !members.some((member) => tangled.has(member)));
  const found = [...atLoad, ...harmless].flatMap((cycleGroup) => {
    const [first] = cycleGroup.loop;
    return first ? [describe(context, cycleGroup, first, atLoad.includes(cycleGroup))] : [];
  });
  return Promise.all(found);
}

/** Python has begun to load a package before any of its modules. */
function isOwnPackage({ from, to, names }: Edge): boolean {
  return nameOf(to) === '__init__.py' && isInside(from, parentOf(to)) && names.includes('*');
}

interface CycleGroup {
  members: string[];
  loop: Edge[];
}

function byUnitOf(edges: Edge[]): Map<string, Edge[]> {
  return groupBy(edges, ({ from }) => unitOf(from));
}

function nextOf(byUnit: Map<string, Edge[]>): Map<string, string[]> {
  return new Map([...byUnit].map(([unit, out]) => [unit, unique(out.map(({ to }) => to))]));
}

function cycleGroupsOf(edges: Edge[]): CycleGroup[] {
  const byUnit = byUnitOf(edges);
  const next = nextOf(byUnit);
  return cycleGroupsIn(next).map((members) => {
    const within = new Set(members);
    const starts = members.slice(0, members.length > MOST_STARTS * 10 ? 1 : MOST_STARTS);
    const [units = []] = starts.map((start) => shortestLoop(next, start, within)).sort((a, b) => a.length - b.length);
    const loop = units.flatMap(
      (unit, at) => byUnit.get(unit)?.find(({ to }) => to === units[(at + 1) % units.length]) ?? [],
    );
    return { members, loop };
  });
}

async function describe(
  context: CheckContext,
  { members, loop }: CycleGroup,
  first: Edge,
  isAtLoad: boolean,
): Promise<Observation> {
  const steps = loop.map(({ from }) => unitOf(from) || '.');
  const shown =
    steps.length > MOST_STEPS_SHOWN
      ? [...steps.slice(0, MOST_STEPS_SHOWN), `${steps.length - MOST_STEPS_SHOWN} more`]
      : steps;
  const inLoop = new Set(steps);
  const others = members.filter((member) => !inLoop.has(member));
  return {
    severity: isAtLoad ? 'warning' : 'info',
    ...(await placeOfEdge(context, first)),
    message: `this import leads back here: ${[...shown, steps[0]].join(' → ')}`,
    evidence: [
      ...(others.length > 0
        ? [
            {
              text: `it is the shortest cycle among ${amount(members.length, 'module')} that all reach each other, with ${listed(others)}`,
            },
          ]
        : []),
      ...(isAtLoad ? [] : [{ text: 'it closes only through types or deferred imports, so loading is not affected' }]),
    ],
  };
}
