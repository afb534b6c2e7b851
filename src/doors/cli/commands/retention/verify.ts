import { resolve } from 'node:path';
import { amount } from '../../../../core/text/phrases.ts';
import {
  ANCHOR,
  AuditLog,
  describeBreak,
  harnessAround,
  noHarness,
  openLocation,
  verdictOf,
} from '../../../../features/crewhaus/index.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { plainOutcome } from '../../plain-outcome.ts';

export async function verify({ cwd, env, progress }: Invocation, { dir = '.' }: { dir?: string }): Promise<Outcome> {
  const location = await openLocation({ cwd: resolve(cwd, dir), env });
  const harness = harnessAround(location);
  if (harness === undefined) throw noHarness(resolve(cwd, dir));
  progress.update('Verifying');
  const log = new AuditLog(location.root, harness);
  const chain = await log.read();
  const { tip, anchor, broken } = chain;
  const records = amount(tip.count, 'record');
  const notes =
    broken || anchor || tip.count === 0
      ? []
      : [`There is no ${ANCHOR}: tail not checked, so records may have been cut from the end.`];
  const verdict = broken
    ? `${describeBreak(log.folder, broken)} Intact before that: ${records}.`
    : tip.count > 0
      ? `The audit chain is intact: ${records}.`
      : `${log.folder} has no records.`;
  const outcome = plainOutcome({
    json: { notes, result: verdictOf(chain) },
    lines: [...notes.map((note) => `note: ${note}`), verdict],
  });
  return { ...outcome, status: broken ? 'findings' : 'done' };
}
