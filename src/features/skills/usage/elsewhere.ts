// A global skill is judged by the requests of all projects, so a mention in any of them keeps it from being archived.

import { dirname, join } from 'node:path';
import { unique } from '../../../core/collections.ts';
import { HOME } from '../../../core/paths.ts';
import type { Personal, Usage } from '../../../core/usage.ts';
import type { SkillFacts } from './facts.ts';

const MARKS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude', '.agents', '.codex'];

/** Where other projects named it when they were last seen. */
export function mentionsElsewhere(
  { real }: SkillFacts,
  { scans }: Usage,
  { checkouts, realPathOf }: Pick<Personal, 'checkouts' | 'realPathOf'>,
): string[] {
  return [...scans].flatMap(([root, { holds }]) =>
    holds?.[real] && root !== checkouts[0] && realPathOf(root) !== undefined ? join(root, holds[real]) : [],
  );
}

/** A global skill was offered in a project with agent files that have never been searched for it. */
export function mayBeHeldUnseen({ name, real }: SkillFacts, usage: Usage, personal: Personal): boolean {
  const home = personal.realPathOf(personal.absolute(HOME));
  // The scan of a folder does not cover the repositories below it.
  const isSearched = (folder: string): boolean =>
    folder !== home &&
    (usage.scans.get(folder)?.holds?.[real] !== undefined ||
      (dirname(folder) !== folder && !personal.realPathOf(join(folder, '.git')) && isSearched(dirname(folder))));
  const hasAgentFiles = (folder: string): boolean =>
    folder !== home &&
    dirname(folder) !== folder &&
    (MARKS.some((mark) => personal.realPathOf(join(folder, mark))) || hasAgentFiles(dirname(folder)));
  const offers = usage.exposures.filter(({ listing }) => listing?.some(([listed]) => listed === name));
  return unique(offers.flatMap(({ place }) => personal.realPathOf(place) ?? [])).some(
    (place) => !isSearched(place) && hasAgentFiles(place),
  );
}
