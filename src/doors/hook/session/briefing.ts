import type { Facts } from '../../../features/skills/index.ts';
import type { Rule } from '../../../formats/harness-md/rules.ts';

/** All that a session's start needs from the files. It is kept like the report of a check. */
export interface Briefing {
  root: string;
  facts: Facts;
  mayArchive: boolean;
  /** There is a reflection log to consolidate, or old sessions may be swept. */
  hasWorkAtEnd: boolean;
  /** Proven stale instructions in the files that this host has loaded, one line each. */
  warnings: string[];
  /** The same for what a review found untrue, or whose witness broke. */
  doubts: string[];
  /** How many more the project has accepted or silenced in those files. */
  setAside: string[];
  /** Those that nothing runs on a schedule. */
  rules: Pick<Rule, 'name' | 'key' | 'isEnabled' | 'frequency' | 'enforcement'>[];
}
