import fs from 'node:fs';
import { join } from 'node:path';
import { type Files, repository, source } from '../../support/project.ts';

export const BEFORE = '# Guide\n\nThe entry is `src/old/a.ts`.\n';
export const AFTER = BEFORE.replace('old', 'new');
export const NOW = ['--now', '2026-02-01T12:00:00Z'];

/** A project whose CLAUDE.md names a file that has moved, which has a safe fix. */
export function movedFile(files: Files = {}) {
  const project = repository({
    'CLAUDE.md': BEFORE,
    'src/old/a.ts': source('a'),
    'src/old/b.ts': source('b'),
    ...files,
  });
  const commit = project.move('src/old/a.ts', 'src/new/a.ts', 'Split auth');
  return { project, commit };
}

/** Besides that, a GEMINI.md with a second hard link, which leaves its fix for review. */
export function withReviewFix() {
  const reviewed = { before: 'Start at `src/old/a.ts`.\n', after: 'Start at `src/new/a.ts`.\n' };
  const { project } = movedFile({
    'GEMINI.md': reviewed.before,
    'harness-gc.json': '{ "severity": { "host-gap": "off" } }',
  });
  fs.linkSync(project.path('GEMINI.md'), join(project.sandbox, 'linked.md'));
  return { project, reviewed };
}
