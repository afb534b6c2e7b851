import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { Finding } from '../../../core/finding.ts';
import { POLICY_FILE } from '../../../core/policy/policy.ts';
import { statsIfAny } from '../../../core/stats.ts';
import { amount } from '../../../core/text/phrases.ts';
import type { CheckOptions } from '../../../engine/check.ts';
import { type Examination, examine } from '../../../engine/examine.ts';
import { planOf } from '../../../engine/files.ts';
import { openProject, openToRead, openToWrite } from '../../../engine/project.ts';
import { faultOfReason, findingsNamed, ignoring } from '../../../engine/set-aside/plan-ignore.ts';
import { printable } from '../../../report/printable.ts';
import { below } from '../../../system/machine.ts';
import { collectPlan } from '../collect.ts';
import { collectedOutcome } from '../collected-outcome.ts';
import type { Invocation, Outcome } from '../command.ts';
import { ignoreCommandFor } from '../command-line.ts';
import { usageError } from '../invocation.ts';
import { checkOptionsOf, type ScopeFlags } from '../scope-flags.ts';
import { tuneForShortRun } from '../short-run.ts';

interface IgnoreFlags extends ScopeFlags {
  reason: string;
  dryRun?: boolean;
}

export async function ignore(invocation: Invocation, typed: string[], flags: IgnoreFlags): Promise<Outcome> {
  const { reason, dryRun } = flags;
  const fault = faultOfReason(reason);
  if (fault) throw usageError(fault, 'Say in a few words why the finding is wrong, or may stay.');
  invocation.progress.update('Checking');
  await tuneForShortRun();
  const options = { ...checkOptionsOf(invocation, flags), baseline: false, withIgnored: true };
  const { project, notes } = await (dryRun ? openToRead : openToWrite)(options);
  const words = typed.map((word) => fromRoot(project.root, invocation.cwd, word));
  const examination = await widenedFor(words, await examine(project, options), options);
  const named = unique(words.flatMap((word) => findingsNamed(examination, word)));
  const fresh = named.filter((finding) => !examination.setAside.silenced.includes(finding));
  const chosen = fresh.map((finding) => ({ finding, reason }));
  const plan = await planOf(examination.project.context, [await ignoring(examination, chosen)]);

  const lineOf = ({ file, line, message, check }: Finding): string =>
    printable(`${file}:${line}: ${message} (${check})`);
  const preview = (): string[][] => [fresh.map(lineOf), notes.map((note) => printable(`note: ${note}`))];
  const extent = `${amount(fresh.length, 'finding')} in ${POLICY_FILE}`;
  const run = await collectPlan(
    invocation,
    { execute: !dryRun, dryRun },
    {
      root: project.root,
      plan,
      command: ['ignore'],
      next: ignoreCommandFor(invocation, flags, ...typed, '--reason', reason),
      preview,
      question: '',
      summary: `Silenced ${extent}`,
      outlook: `Would silence ${extent}`,
      nothing: `${named.length === 1 ? 'That is' : 'Those are'} silenced already.`,
    },
  );
  return collectedOutcome(run, {
    plan,
    notes,
    preview,
    json: { result: { file: POLICY_FILE, ignored: fresh.map(({ id }) => id) } },
  });
}

/** A place may be given from the current folder, as an editor has it, or from the root, as a report does. */
function fromRoot(root: string, cwd: string, word: string): string {
  const [, path, position] = /^(.+?)((?::\d+){1,2}):?$/.exec(word) ?? [];
  if (path === undefined) return word;
  const here = resolve(realpathSync.native(cwd), path);
  return `${(statsIfAny(here) && below(root, here)) ?? path}${position}`;
}

/** An id does not say which run showed it. Besides a bare check, `--docs` and the gate of a commit are tried. */
async function widenedFor(words: string[], first: Examination, options: CheckOptions): Promise<Examination> {
  const missingIn = (one: Examination): string | undefined =>
    words.find((word) => findingsNamed(one, word).length === 0);
  const missing = missingIn(first);
  if (missing === undefined) return first;
  const [last] = options.since === undefined ? await first.project.context.history.mainline() : [];
  const wider = [...(options.docs ? [] : [{ docs: true }]), ...(last ? [{ base: { commit: last.id } }] : [])];
  for (const more of wider) {
    const examination = await examine(await openProject({ ...options, ...more }), options);
    if (missingIn(examination) === undefined) return examination;
  }
  throw new UserError(`There is no finding ${missing}. No files were modified.`, {
    code: 'unknown-finding',
    hint: 'It may be mended or silenced already. If `check` showed it with --only or --since, give that flag here too, and a path as --in PATH.',
  });
}
