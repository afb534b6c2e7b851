// What a report leaves out, as phrases. A figure that counts only some findings must say so.

import { unique } from '../core/collections.ts';
import { type CheckReport, SWITCHED_OFF } from '../core/report.ts';
import { amount, listed } from '../core/text/phrases.ts';
import { setAsideIn, setAsidePhrases } from './wording.ts';

/** The flags that narrow a check. */
export interface Selection {
  only?: string[];
  skip?: string[];
  /** From the project's root. */
  paths?: string[];
  since?: string;
  staged?: boolean;
}

const all = (names: string[]): string => listed(names, names.length);

/** Empty when the command looked at everything that it usually does. */
export function unselectedPhrases({ only, skip, paths = [], since, staged }: Selection): string[] {
  return [
    ...(only ? [`every check but ${all(only)} (--only)`] : []),
    ...(skip ? [`${all(skip)} (--skip)`] : []),
    ...(paths.length > 0 && !paths.includes('') ? [`every file outside ${listed(paths)}`] : []),
    ...(since === undefined ? [] : [`what was already wrong at the merge base with ${since} (--since)`]),
    ...(staged && since === undefined ? ['what the staged changes did not cause (--staged)'] : []),
  ];
}

export function switchedOffIn({ checks }: CheckReport): string[] {
  return unique(checks.filter(({ reason }) => reason === SWITCHED_OFF).map(({ id }) => id));
}

/** What was found and is not listed, and the checks that a project has switched off. */
export function unlistedPhrases(reports: CheckReport[]): string[] {
  const { accepted, silenced } = setAsideIn(reports);
  const hidden = reports.reduce((sum, report) => sum + report.hidden, 0);
  const off = unique(reports.flatMap(switchedOffIn));
  return [
    ...setAsidePhrases({ accepted }).map((phrase) => `${phrase} (check --no-baseline lists them)`),
    ...setAsidePhrases({ silenced }),
    ...(off.length > 0 ? [`${all(off)} (${SWITCHED_OFF}${reports.length > 1 ? ' of some' : ''})`] : []),
    ...(hidden > 0 ? [`${amount(hidden, 'finding')} of severity info (--all lists them)`] : []),
  ];
}
