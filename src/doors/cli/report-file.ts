// `--output` replaces an earlier report, and nothing else.

import fs from 'node:fs';
import { refuseInsideGit } from '../../core/apply/write-scope.ts';
import { Cache } from '../../core/cache.ts';
import { sha256 } from '../../core/digest.ts';
import { Refusal } from '../../core/errors.ts';
import { StateStore } from '../../core/state.ts';
import { statsIfAny } from '../../core/stats.ts';
import { hasReportOpening } from '../../formats/own-report.ts';

const receiptFor = (bytes: string | Buffer): string => `report-${sha256(bytes)}`;

export function assertReplaceable(file: string): void {
  const stats = statsIfAny(file);
  if (stats && (!stats.isFile() || isOwnStream(stats))) return;
  refuseInsideGit(file);
  if (!stats?.size) return;
  const bytes = fs.readFileSync(file);
  const head = bytes.toString('utf8', 0, 4096);
  if (hasReportOpening(head) || new Cache(StateStore.open()).read(receiptFor(bytes))) return;
  throw new Refusal(`${file} exists and is not known as a report of harness-gc, so it was not replaced.`, {
    code: 'target-exists',
    hint: 'Give --output the name of a new file, or delete this one first.',
  });
}

/** As `/dev/stdout` is, when the shell sends it to a file. */
function isOwnStream({ dev, ino }: fs.Stats): boolean {
  return [1, 2].map((descriptor) => fs.fstatSync(descriptor)).some((own) => own.dev === dev && own.ino === ino);
}

export function writeReport(file: string, text: string): void {
  assertReplaceable(file);
  fs.writeFileSync(file, text);
  if (!hasReportOpening(text)) new Cache(StateStore.open()).write(receiptFor(text), Buffer.alloc(0));
}
