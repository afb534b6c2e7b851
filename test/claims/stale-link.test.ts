import { expect, test } from 'vitest';
import { repository, source } from '../support/project.ts';

const ONLY = ['--only', 'stale-link'];

test('every kind of link follows its file, with the text that repeats the path', () => {
  const text = [
    '[Steps](../../docs/ship.md#tags "How") and ![Flow](../../docs/flow%20chart.png)',
    '[`docs/ship.md`](../../docs/ship.md) and [root](/docs/ship.md) and [rule](mdc:docs/ship.md)',
    '<img src="../../docs/flow%20chart.png"> and [spaced](<../../docs/flow chart.png>)',
    '',
    '[ship]: ../../docs/ship.md',
    '',
  ].join('\n');
  const project = repository({
    '.cursor/rules/a.mdc': text,
    'docs/ship.md': '# Tags\n',
    'docs/flow chart.png': source('png'),
  });
  expect(project.findings(...ONLY)).toEqual([]);
  project.move('docs', 'manual');
  expect(
    project
      .findings(...ONLY)
      .map((finding) => finding.replace('.cursor/rules/a.mdc:', '').replace(' error stale-link', '')),
  ).toEqual([
    '1 ../../docs/ship.md -> ../../manual/ship.md (safe)',
    '1 ../../docs/flow%20chart.png -> ../../manual/flow%20chart.png (safe)',
    '2 ../../docs/ship.md -> ../../manual/ship.md (safe)',
    '2 /docs/ship.md -> /manual/ship.md (safe)',
    '2 docs/ship.md -> manual/ship.md (safe)',
    '3 ../../docs/flow%20chart.png -> ../../manual/flow%20chart.png (safe)',
    '3 ../../docs/flow chart.png -> ../../manual/flow chart.png (safe)',
    '5 ../../docs/ship.md -> ../../manual/ship.md (safe)',
  ]);
  project.run('fix', '--execute', ...ONLY);
  expect(project.read('.cursor/rules/a.mdc')).toBe(text.replaceAll('docs/', 'manual/'));
});

test('a link that never led anywhere is a warning', () => {
  const project = repository({
    '.claude/skills/ship/SKILL.md':
      '[FAQ](../../docs/faq.md)\n[Notes](references/sounds.md)\n[Case](../../../docs/FAQ.md)\n',
    'docs/faq.md': '# FAQ\n',
  });
  expect(project.findings(...ONLY)).toEqual([
    '.claude/skills/ship/SKILL.md:1 warning stale-link ../../docs/faq.md -> ../../../docs/faq.md (review)',
    '.claude/skills/ship/SKILL.md:2 warning stale-link references/sounds.md',
    '.claude/skills/ship/SKILL.md:3 warning stale-link ../../../docs/FAQ.md -> ../../../docs/faq.md (review)',
  ]);
});

test('web addresses, routes, placeholders and links in code are left alone', () => {
  const project = repository({
    'CLAUDE.md': [
      '[a](https://example.com/a.md) [b](mailto:a@example.com) [c](/pricing) [d](url) [e](../../issues/4)',
      '[f](path/to/file.md) [g]({{page}}.md) `[h](gone.md)` [i](docs/) [j](docs/faq) [k](docs/faq.md?plain=1#L3)',
      '````markdown\n```\n[l](gone.md)\n```\n````',
      '```markdown\n```sh\nls\n```\n[m](gone.md)\n```',
    ].join('\n\n'),
    'docs/faq.md': '# FAQ\n',
  });
  expect(project.findings(...ONLY)).toEqual([]);
});

test('anchors follow GitHub, and a reworded heading is proven and mended', () => {
  const guide = (second: string, third: string) =>
    `# The \`run\` *command*\n\n## ${second}\n\n## Twice\n\n## Twice\n\n${third}<a id="by-hand"></a>\n\nSetext\n---\n`;
  const project = repository({
    'CLAUDE.md': [
      '# Local rules',
      '[a](guide.md#the-run-command) [b](guide.md#twice-1) [c](guide.md#by-hand) [d](guide.md#setext) [e](#local-rules)',
      '[f](guide.md#release-steps)',
      '[g](guide.md#limits)',
      '[h](#nowhere)',
    ].join('\n'),
    'guide.md': guide('Release steps', '## Limits\n\n'),
  });
  const commit = project.commit('Reword', { 'guide.md': guide('Release checklist', '') });
  expect(project.findings(...ONLY)).toEqual([
    'CLAUDE.md:3 error stale-link #release-steps -> #release-checklist (safe)',
    'CLAUDE.md:4 error stale-link #limits',
    'CLAUDE.md:5 warning stale-link #nowhere',
  ]);
  expect(project.json('check', ...ONLY).findings[0].evidence).toMatchObject([{ commit }]);
  project.run('fix', '--execute');
  expect(project.read('CLAUDE.md')).toContain('[f](guide.md#release-checklist)');
});
