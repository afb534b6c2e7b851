import type { Files } from '../core/check.ts';
import { locate } from '../core/snapshot/locate.ts';
import { HARNESS_FILES, type Harness, readHarness } from '../formats/harness-md/harness.ts';
import type { Reader } from './reader.ts';

/** The project's own `HARNESS.md`. Undefined when it has none, or when it joined the reader's problems. */
export async function harnessOf({ snapshot }: Files, reader: Reader): Promise<Harness | undefined> {
  const path = HARNESS_FILES.find((one) => locate(snapshot, one)?.kind === 'file');
  return path === undefined ? undefined : reader.parse(path, readHarness);
}
