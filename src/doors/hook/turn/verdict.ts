// What the agent may be told of a change. It is kept, so it holds no secret.

import { digestOf } from '../../../core/digest.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { withheldIfUnsafe } from '../../../core/secrets/unknown.ts';
import type { Examination } from '../../../engine/examine.ts';
import { setAsidePhrases } from '../../../report/wording.ts';

export interface Verdict {
  /** Errors first. A key stays the same when the line is reworded. */
  items: { key: string; line: string }[];
  setAside: string[];
}

export function verdictOf({ report }: Examination): Verdict {
  const errorsFirst = report.findings.toSorted(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
  const items = errorsFirst.map((finding) => {
    const { file, line, message, severity } = withheldIfUnsafe(finding);
    return {
      key: digestOf([finding.check, finding.file, finding.subject].join('\0')),
      line: redact(`- ${file}:${line}: ${message}${severity === 'error' ? '' : ' (likely)'}`),
    };
  });
  return { items, setAside: setAsidePhrases(report) };
}
