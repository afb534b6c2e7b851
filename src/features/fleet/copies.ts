import { compareText, groupBy, unique } from '../../core/collections.ts';
import { familyOf, overlapOf } from './fingerprints.ts';
import type { DriftedCopy, Fingerprint } from './result.ts';

/** Keeps the work in line with the fleet's size when a common name has thousands of unrelated texts. */
const MOST_COMPARED = 200;

type Placed = Fingerprint & { source: string };
/** The places that have one and the same text. */
type Version = Fingerprint & { places: Placed[] };

export function driftedCopiesIn(repositories: { source: string; prints: Fingerprint[] }[]): DriftedCopy[] {
  const placed = repositories.flatMap(({ source, prints }) =>
    prints.map((fingerprint) => ({ ...fingerprint, source })),
  );
  return [...groupBy(placed, familyOf).values()]
    .flatMap((namesakes) => lineagesOf(versionsOf(namesakes)))
    .flatMap((versions) => (versions.length > 1 ? described(versions) : []))
    .sort((a, b) => spreadOf(b) - spreadOf(a) || compareText(a.name, b.name));
}

function spreadOf({ versions }: DriftedCopy): number {
  return unique(versions.flatMap(({ places }) => places.map(({ source }) => source))).length;
}

/** The commonest first. An old text that was copied yesterday is still old, so its earliest time counts. */
function versionsOf(namesakes: Placed[]): Version[] {
  return [...groupBy(namesakes, ({ hash }) => hash).values()]
    .flatMap((places) => {
      const [earliest] = places.toSorted((a, b) => a.time - b.time);
      return earliest ? { ...earliest, places } : [];
    })
    .sort((a, b) => b.places.length - a.places.length || compareText(a.hash, b.hash));
}

function lineagesOf(versions: Version[]): Version[][] {
  const lineages: Version[][] = [];
  const seen: { sketch: number[]; lineage: Version[] }[] = [];
  for (const version of versions) {
    const lineage = seen.find(({ sketch }) => isCopy(sketch, version.sketch))?.lineage ?? [];
    if (lineage.push(version) === 1) lineages.push(lineage);
    if (seen.length < MOST_COMPARED) seen.push({ sketch: version.sketch, lineage });
  }
  return lineages;
}

/** One text is a copy of another if half of it is in the other, and makes up more than a small part of that. */
function isCopy(a: number[], b: number[]): boolean {
  const shares = overlapOf(a, b);
  return Math.max(...shares) >= 0.5 && Math.min(...shares) >= 0.25;
}

function described(unordered: Version[]): DriftedCopy | [] {
  const versions = unordered.toSorted((a, b) => b.time - a.time);
  const [newest] = versions;
  if (!newest) return [];
  return {
    kind: newest.kind,
    name: newest.name,
    versions: versions.map(({ time, sketch, places }, at) => ({
      date: new Date(time * 1000).toJSON(),
      // They differ, even where the sketches do not show it.
      likeness: at === 0 ? 100 : Math.min(Math.round(Math.min(...overlapOf(sketch, newest.sketch)) * 100), 99),
      places: places.map(({ source, file }) => ({ source, file })),
    })),
  };
}
