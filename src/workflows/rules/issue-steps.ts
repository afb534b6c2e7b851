import { groupBy } from '../../core/collections.ts';
import type { Issue, IssueStep, RunReport } from '../../core/rule-report.ts';
import { type IssueSource, issueText, markerIn, resolved, revised, subjectOf } from '../../report/issue.ts';

const MOST_NEW_ISSUES = 10;

interface Tracked {
  issues: Issue[];
  files: IssueSource['files'];
  /** Without history, findings go unnoticed and are not gone. */
  hasHistory: boolean;
}

/** Each check of each rule has one open issue at most, so no rule floods the tracker, and none closes another's issue. */
export function issueSteps({ rules, chosen }: RunReport, { issues, files, hasHistory }: Tracked): IssueStep[] {
  const fixed = new Set(chosen.map(({ id }) => id));
  const bySubject = groupBy(issues, ({ body }) => markerIn(body)?.subject);
  const filed = new Set<string>();
  const steps = rules.flatMap((rule) =>
    rule.checks.flatMap(({ id: check, status }) => {
      if (status === 'skipped') return [];
      const found = rule.findings.filter((finding) => finding.check === check && finding.severity !== 'info');
      const findings = found.filter(({ id }) => !fixed.has(id) && !filed.has(id));
      for (const { id } of findings) filed.add(id);
      // A fix that is not merged yet has resolved nothing, and neither has an agent whose findings were dropped.
      const isComplete = status !== 'failed' && hasHistory;
      const isClear = isComplete && found.length === 0 && !(check === 'agent' && rule.dropped);
      return stepsFor({ rule, check, findings, files }, bySubject.get(subjectOf(rule, check)) ?? [], {
        isComplete,
        isClear,
      });
    }),
  );
  // Errors get the places under the cap first.
  const isGrave = ({ rule, findings }: IssueStep): boolean =>
    rule.findings.some(({ id, severity }) => severity === 'error' && findings.includes(id));
  const fresh = steps
    .filter(({ action }) => action === 'create')
    .sort((a, b) => Number(isGrave(b)) - Number(isGrave(a)));
  for (const step of fresh.slice(MOST_NEW_ISSUES)) step.action = 'defer';
  return steps;
}

function stepsFor(
  source: IssueSource,
  issues: Issue[],
  { isComplete, isClear }: { isComplete: boolean; isClear: boolean },
): IssueStep[] {
  const { rule } = source;
  const idsOf = (issue: Issue): string[] => markerIn(issue.body)?.findings ?? [];
  const about = (action: IssueStep['action'], issue: Issue, findings = idsOf(issue)): IssueStep => {
    const { title, body, number, url } = issue;
    return { action, rule, findings, title, body, number, url };
  };
  const present = new Set(source.findings.map(({ id }) => id));
  const declining = issues.filter((issue) => issue.state === 'declined' && idsOf(issue).some((id) => present.has(id)));
  const declined = new Set(declining.flatMap(idsOf));
  const steps = declining.map((issue) => about('decline', issue));
  const findings = source.findings.filter(({ id }) => !declined.has(id));
  const open = issues.filter(({ state }) => state === 'open');
  if (findings.length === 0)
    return [
      ...steps,
      ...open.map((issue) => (isClear ? { ...about('close', issue), ...resolved(issue) } : about('keep', issue))),
    ];

  const text = issueText({ ...source, findings });
  const ids = findings.map(({ id }) => id);
  const [current] = open;
  if (current) {
    const isSame = markerIn(current.body)?.state === markerIn(text.body)?.state;
    const wouldForget = !isComplete && idsOf(current).some((id) => !ids.includes(id));
    return [
      ...steps,
      isSame || wouldForget ? about('keep', current) : { ...about('update', current, ids), ...revised(current, text) },
    ];
  }
  const former = issues.findLast((issue) => issue.state === 'closed' && idsOf(issue).some((id) => ids.includes(id)));
  return [
    ...steps,
    former
      ? { ...about('reopen', former, ids), ...revised(former, text) }
      : { action: 'create', rule, findings: ids, ...text },
  ];
}
