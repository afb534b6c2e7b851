import type { Finding } from '../../../core/finding.ts';
import { listed } from '../../../core/text/phrases.ts';
import { afterFixes, type RuleRun } from '../../../features/rules/index.ts';
import type { PageCommands } from '../../../report/html/health.ts';
import { renderHealth } from '../../../report/html/health-page.ts';
import { fixesOf } from '../../../report/wording.ts';
import type { Invocation } from '../command.ts';
import { commandLine, ruleCommandsFor } from '../command-line.ts';
import { healthOf } from './health.ts';

type RuleResult = RuleRun['rules'][number];

export async function runPage(run: RuleRun, { env, progress }: Invocation): Promise<string> {
  const { rules, examinations, options } = run;
  const { project, report } = await afterFixes(run);
  const ruleNames = rules.map(({ name }) => name);
  const health = await healthOf(
    { project, report, examinations, ruleNames },
    { all: options.all, env, onProgress: progress.update },
  );
  const skipped = rules.filter(({ status }) => status === 'skipped').map(({ name }) => name);
  const fixed = new Set(run.executed ? run.chosen.map(({ id }) => id) : []);
  const thisRunOf = (name: string) => {
    const rule = rules.find((one) => one.name === name);
    const mended = rule?.findings.filter(({ id }) => fixed.has(id)).length ?? 0;
    return rule && { status: rule.status, reason: rule.reason, notes: rule.notes, fixed: mended };
  };
  return renderHealth({
    ...health,
    rules:
      health.rules && 'rows' in health.rules
        ? { rows: health.rules.rows.map((rule) => ({ ...rule, thisRun: thisRunOf(rule.name) })) }
        : health.rules,
    unselected: [
      ...(options.names.length > 0 ? [`every rule but ${listed(options.names, options.names.length)}`] : []),
      ...(options.due ? ['the rules that are not due (--due)'] : []),
      ...(skipped.length > 0 ? [`${listed(skipped)} (skipped: see Rules)`] : []),
    ],
    fixed: fixed.size,
    commands: commandsOf(run, report.findings),
  });
}

function commandsOf({ rules, options }: RuleRun, findings: Finding[]): PageCommands {
  const { cwd } = options;
  const { run, fix } = ruleCommandsFor(cwd, options);
  const owners = new Map(rules.flatMap((rule) => rule.findings.map(({ id }) => [id, rule])));
  // A fix may have given a finding on its line another id.
  const ownerOf = ({ id, check }: Finding): RuleResult | undefined =>
    owners.get(id) ?? rules.find(({ checks }) => checks.some((one) => one.id === check));
  const safeFixes = rules.flatMap((rule) => {
    const ids = fixesOf(findings, 'safe').flatMap((finding) => (ownerOf(finding) === rule ? finding.id : []));
    if (ids.length === 0) return [];
    return rule.fixFlags ? fix(rule.fixFlags) : `${run(rule)} --finding ${ids.join(',')}`;
  });
  return {
    safeFixes,
    fixOf(finding) {
      const rule = ownerOf(finding);
      return rule && `${run(rule)} --finding ${finding.id}`;
    },
    trim: commandLine(cwd, 'trim'),
    review: commandLine(cwd, 'review'),
  };
}
