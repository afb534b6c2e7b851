import type { CheckContext } from '../../../core/check.ts';
import type { Finding } from '../../../core/finding.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examination } from '../../../engine/examine.ts';
import { onePerPlace } from '../../../engine/findings.ts';
import { filesLoadedBy } from '../../../features/loading/index.ts';
import { hasLog } from '../../../features/memory/index.ts';
import { staleStatement } from '../../../features/review/index.ts';
import { gatherFacts, ThisUser } from '../../../features/skills/index.ts';
import { rulesIn } from '../../../formats/harness-md/rules.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { setAsidePhrases } from '../../../report/wording.ts';
import { below } from '../../../system/machine.ts';
import type { Briefing } from './briefing.ts';
import type { Session } from './session.ts';

export async function briefingOf(
  examined: Examination,
  { host, cwd }: Session,
  env: NodeJS.ProcessEnv,
): Promise<Briefing> {
  const { root, context } = examined.project;
  const [facts, loaded] = await Promise.all([
    gatherFacts(context, new ThisUser(root, env)),
    filesLoadedBy(context, HOSTS[host], below(root, cwd) ?? ''),
  ]);
  const isLoaded = ({ file }: Finding): boolean => loaded.includes(file);
  const findings = examined.findings.filter(isLoaded);
  const count = (some: Finding[]): number => onePerPlace(some.filter(isLoaded), examined.checks).length;
  // What stands near the top is loaded by every session.
  const depth = ({ file }: Finding): number => file.split('/').length;
  const linesOf = (isWanted: (finding: Finding) => boolean): string[] =>
    findings
      .filter(isWanted)
      .sort((a, b) => depth(a) - depth(b))
      .map(({ file, line, message }) => redact(`${file}:${line}: ${message}`));
  return {
    root,
    facts,
    mayArchive: context.policy.unattended.includes('skills'),
    hasWorkAtEnd: hasLog(context) || context.policy.unattended.includes('sessions'),
    warnings: linesOf(({ severity }) => severity === 'error'),
    doubts: linesOf(({ check, severity }) => check === staleStatement.id && severity === 'warning'),
    setAside: setAsidePhrases({
      accepted: count(examined.setAside.accepted),
      silenced: count(examined.setAside.silenced),
    }),
    rules: await unscheduledRules(context),
  };
}

/** Where a workflow runs the rules, this machine does not know when they last ran. */
async function unscheduledRules(context: CheckContext): Promise<Briefing['rules']> {
  const reader = new Reader(context);
  const harness = await harnessOf(context, reader);
  if (!harness) return [];
  for (const path of context.snapshot.paths.filesUnder('.github/workflows')) {
    const text = (await reader.text(path))?.text ?? '';
    if (/^\s*schedule:/m.test(text) && text.includes('harness-gc')) return [];
  }
  return rulesIn(harness).map(({ name, key, isEnabled, frequency, enforcement }) => ({
    name,
    key,
    isEnabled,
    frequency,
    enforcement,
  }));
}
