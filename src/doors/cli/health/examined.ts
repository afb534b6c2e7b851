import type { Examination } from '../../../engine/examine.ts';

/** What a page is made from. `report` has the findings that it lists. */
export interface Examined extends Pick<Examination, 'project' | 'report'> {
  /** The runs of built-in checks behind the report: one for `check`, and one for each rule of `run`. */
  examinations: Examination[];
  /** The rules that ran. A rule may use only a part of a check, so the checks' ids do not say what was looked for. */
  ruleNames?: string[];
}
