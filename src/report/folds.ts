import { groupBy, unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';

/** Many findings of one file with one cause. The text report shows only the first few. */
export interface Fold {
  cause: string;
  shown: Finding[];
  rest: Finding[];
}

const FEWEST_FOLDED = 5;
const SHOWN = 3;

export function foldsOf(findings: Finding[]): Fold[] {
  return [...groupBy(findings, ({ file }) => file).values()]
    .flatMap((ofFile) => [...groupBy(ofFile, ({ cause }) => cause)])
    .flatMap(([cause, same]) =>
      cause === undefined || same.length < FEWEST_FOLDED
        ? []
        : { cause, shown: same.slice(0, SHOWN), rest: same.slice(SHOWN) },
    );
}

export function foldSentence({ cause, shown, rest }: Fold): string {
  const all = [...shown, ...rest];
  const lines = unique(all.map(({ line }) => line)).sort((a, b) => a - b);
  const where = `${lines.length > 1 ? 'lines' : 'line'} ${runsOf(lines)}`;
  return `${cause}: ${all.length} findings, on ${where} (${shown.length} shown; --all shows all)`;
}

/** Such as `3-6, 9`. */
function runsOf(lines: number[]): string {
  const runs: { first: number; last: number }[] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run?.last === line - 1) run.last = line;
    else runs.push({ first: line, last: line });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(', ');
}
