import type { CheckContext, CheckOutcome, Problem } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import type { Observation } from '../../../core/finding.ts';
import { shellWord } from '../../../core/text/shell-word.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { inState } from '../format/layout.ts';
import { reviewHarness } from './harness-review.ts';
import { reviewTranscripts } from './transcripts.ts';
import type { Judged } from './verdict.ts';

export async function expiredSessions(context: CheckContext, harnesses: string[]): Promise<CheckOutcome> {
  const now = context.now.getTime();
  const transcripts = reviewTranscripts(context.snapshot, context.policy.transcripts, now);
  const groups = [observe(transcripts, '--user')];
  const files = transcripts.length > 0 ? ['~/.config/harness-gc.json'] : [];
  const problems: Problem[] = [];
  for (const harness of harnesses) {
    const file = inState(harness, 'retention.json');
    files.push(file);
    try {
      groups.push(
        observe((await reviewHarness(context, harness, now)).judged, harness && `--dir ${shellWord(harness)}`),
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ file, message: error.message.replace(' No files were modified.', ''), hint: error.hint });
    }
  }
  return outcomeInScope(context, { observations: groups.flat(), files, problems }, 'no sessions');
}

function observe(judged: Judged[], flags: string): Observation[] {
  const command = `harness-gc retention sweep ${flags}`.trim();
  return judged.flatMap(({ fate, reason, session }): Observation[] => {
    const file = session?.paths.find((path) => path.endsWith(`${session.id}.json`)) ?? session?.paths.at(-1);
    if (fate !== 'deleted' || !session || file === undefined) return [];
    return [
      {
        severity: 'warning',
        ...{ file, line: 1, column: 1, subject: session.id },
        message: `the session ${session.id} has expired`,
        evidence: [{ text: reason }],
        cause: `sessions have expired, and \`${command}\` deletes them`,
      },
    ];
  });
}
