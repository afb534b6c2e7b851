import { resolve } from 'node:path';
import { amount, listed } from '../../../../core/text/phrases.ts';
import { planExport } from '../../../../features/crewhaus/index.ts';
import { planJson } from '../../../../report/json.ts';
import { doneLine, previewLine } from '../../closing.ts';
import type { Invocation, Outcome } from '../../command.ts';
import { commandLine, flagWords } from '../../command-line.ts';
import { plainOutcome } from '../../plain-outcome.ts';

export async function exportTo(
  invocation: Invocation,
  out: string,
  { dir, since, user, dryRun }: { dir?: string; since?: Date; user?: boolean; dryRun?: boolean },
): Promise<Outcome> {
  const { now, env, progress } = invocation;
  const cwd = resolve(invocation.cwd, dir ?? '.');
  progress.update('Exporting');
  const found = await planExport({ cwd, env, now, user, since, out: resolve(invocation.cwd, out), writes: !dryRun });
  const { plan, manifest } = found;
  const extent = `${listed([
    amount(manifest.sessions.length, 'session'),
    amount(manifest.auditDays.length, 'audit day'),
    ...(manifest.transcripts ? [amount(manifest.transcripts.length, 'transcript')] : []),
  ])} to ${out}`;
  const summary = `Exported ${extent}`;
  const next = commandLine(invocation.cwd, 'retention', 'export', out, ...flagWords({ dir, since, user }));
  const series = dryRun ? undefined : await found.execute(summary);
  const notes = [...found.notes, ...(series?.notes ?? [])];
  const result = { ...manifest, evidence: series && manifest.evidence };
  return plainOutcome({
    json: { plan: planJson(plan), executed: !dryRun, runId: series?.id, notes, result },
    lines: [
      ...(manifest.skipped.length > 0
        ? [`Left out, as no session or audit day: ${listed(manifest.skipped.map(({ path }) => path))}`]
        : []),
      ...notes.map((note) => `note: ${note}`),
      series ? doneLine(cwd, { summary, runId: series.id }) : previewLine({ outlook: `Would export ${extent}`, next }),
    ],
  });
}
