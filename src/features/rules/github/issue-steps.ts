import type { Issue } from '../../../system/github/issue.ts';
import { type IssueSource, issueText, markerIn, resolved, revised, subjectOf } from '../report/issue.ts';
import type { IssueStep, RunReport } from '../rule-report.ts';

const MOST_NEW_ISSUES = 10;

interface Tracked {
  issues: Issue[];
  files: IssueSource['files'];
  /** All the project's rules, whether or not they ran. */
  known: { key: string }[];
  /** The run examined the same files that the issues are about. If not, a finding that it lacks may still be there. */
  seesAll: boolean;
}

/** Each check of each rule has one open issue at most, so no rule floods the tracker, and none closes another's issue. */
export function issueSteps({ rules, chosen }: RunReport, { issues, files, known, seesAll }: Tracked): IssueStep[] {
  const fixed = new Set(chosen.map(({ id }) => id));
  const filed = new Set<string>();
  const steps = rules.flatMap((rule) =>
    rule.checks.flatMap(({ id: check, status }) => {
      if (status === 'skipped') return [];
      const found = rule.findings.filter((finding) => finding.check === check && finding.severity !== 'info');
      const ids = new Set(found.map(({ id }) => id));
      const subjects = new Set<string | undefined>(known.map((one) => subjectOf(one, check)));
      // A rule that was renamed takes over the issue of its old name, and what a person has declined holds for every rule.
      const own = issues.filter((issue) => {
        const subject = markerIn(issue.body)?.subject;
        return (
          subject === subjectOf(rule, check) ||
          ((issue.state === 'declined' || !subjects.has(subject)) && idsOf(issue).some((id) => ids.has(id)))
        );
      });
      const heldBy = (isOwn: boolean): Set<string> =>
        new Set(issues.filter((issue) => issue.state === 'open' && own.includes(issue) === isOwn).flatMap(idsOf));
      const [here, elsewhere] = [heldBy(true), heldBy(false)];
      const findings = found.filter(
        ({ id }) => !fixed.has(id) && (here.has(id) || !(filed.has(id) || elsewhere.has(id))),
      );
      for (const { id } of findings) filed.add(id);
      // A fix that is not merged yet has resolved nothing, and neither has an agent whose findings were dropped.
      const isComplete = status !== 'failed' && seesAll;
      const isClear = isComplete && found.length === 0 && !(check === 'agent' && rule.dropped);
      return stepsFor({ rule, check, findings, files }, own, {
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

function idsOf({ body }: Issue): string[] {
  return markerIn(body)?.findings ?? [];
}

function stepsFor(
  source: IssueSource,
  issues: Issue[],
  { isComplete, isClear }: { isComplete: boolean; isClear: boolean },
): IssueStep[] {
  const { rule } = source;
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
