import { UserError } from '../../core/errors.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { isRecord, parseData, valueAt } from '../../formats/data.ts';

export interface Sidecar {
  isByAgent: boolean;
  anchor: number;
  uses: number;
  views: number;
}

/** AutoHarness's `.sidecar.json`. Its first revision has one counter, `calls`, which the second adds to `use`. */
export async function readSidecar(file: TextFile): Promise<Sidecar> {
  const data = await parseData(file);
  const count = (key: string): number => {
    // A count that is left out is 0, and one that is null is unknown.
    const { [key]: value = 0 }: Record<string, unknown> = isRecord(data) ? data : { [key]: null };
    if (typeof value === 'number' && value >= 0) return value;
    throw new UserError(`${file.path}:1 has no count under "${key}".`, {
      code: 'malformed-file',
      hint: 'Mend it, or delete it.',
    });
  };
  return {
    isByAgent: valueAt(data, 'created_by') === 'agent',
    anchor: count('anchor'),
    uses: count('use') + count('calls'),
    views: count('view'),
  };
}
