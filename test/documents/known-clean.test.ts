import { expect, test } from 'vitest';
import { json, repository } from '../support/project.ts';

const PASSAGE =
  'The kiln cools for two days after each firing, and nobody opens its door in that time, because a draught cracks the glaze on every pot that stands near the front, and the whole load then has to be sold as seconds.\n';

test('files that were clean are searched again when one changes, or when a host comes to load them together', () => {
  const project = repository({
    'CLAUDE.md': `- Always use pnpm.\n\n## Kiln\n\n${PASSAGE}`,
    'notes/kiln.md': `- Never use pnpm.\n\n## Kiln\n\n${PASSAGE}`,
    '.claude/rules/pots.md': '- Weigh every pot before glazing.\n',
  });
  const found = () =>
    project
      .json('check', '--all', '--only', 'memory')
      .findings.map(({ file, line, check }) => `${file}:${line} ${check}`);
  expect(found()).toEqual([]);

  project.write({ '.claude/rules/pots.md': '- Weigh every pot before glazing.\n'.repeat(2) });
  expect(found()).toEqual(['.claude/rules/pots.md:2 duplicate-memory']);

  project.write({ '.claude/rules/pots.md': null, '.claude/rules/kiln.md': project.read('notes/kiln.md') });
  const together = ['.claude/rules/kiln.md:1 contradicted-memory', '.claude/rules/kiln.md:3 duplicate-memory'];
  expect(found()).toEqual(together);

  // What was found is not kept, and so is found anew.
  project.write({ '.claude/rules/pots.md': '- Weigh every pot before glazing.\n' });
  expect(found()).toEqual(together);
});

test('a hook that was clean is judged again when a script that it only names changes, or goes', () => {
  const hook = { type: 'command', command: 'bash "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh"' };
  const project = repository({
    '.claude/settings.json': json({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } }),
    '.claude/hooks/guard.sh': '#!/bin/bash\nhelper=say.sh\nif grep -q force; then\n  echo "Blocked"\n  exit 2\nfi\n',
    '.claude/hooks/say.sh': 'echo "$1" >&2\n',
  });
  const found = () => project.json('check', '--only', 'broken-hook').findings.map(({ message }) => message);
  const silent = ['the PreToolUse hook blocks without telling the agent why'];
  expect(found()).toEqual([]);
  project.write({ '.claude/hooks/say.sh': 'echo "$1"\n' });
  expect(found()).toEqual(silent);
  project.write({ '.claude/hooks/say.sh': null });
  expect(found()).toEqual(silent);
});
