import { expect, test } from 'vitest';
import { ranking } from '../../../src/features/fleet/report/ranking.ts';
import { spreadOf } from '../../../src/features/fleet/report/text.ts';
import { html } from '../../../src/report/html/markup.ts';

function repository(source: string, kinds: [severity: string, check: string, count: number][]) {
  const findings = kinds.flatMap(([severity, check, count]) =>
    Array.from({ length: count }, (_, line) => ({
      severity,
      check,
      file: 'a.md',
      line,
      subject: '',
      message: 'gone',
      evidence: [],
    })),
  );
  const report = { findings, checks: [], notes: [], filesChecked: 1 };
  return { source, status: 'findings', commit: 'c0ffee', report };
}

test('a fleet with too many findings lists one of each kind, shares the rest, and says what it cut', () => {
  const repositories = [
    repository('small', [['error', 'stale-path', 10]]),
    repository('large', [
      ['error', 'stale-path', 10_000],
      ['warning', 'stale-link', 2],
    ]),
  ];
  const { source } = html`${ranking({ repositories, selection: {}, notes: [] }, () => 'harness-gc check')}`;
  expect(source.match(/<article data-part[^>]*stale-link/g)).toHaveLength(1);
  expect(source).toContain('count all 10,012 findings. To stay light, the page lists 10,001 of them');
  expect(source.match(/Not listed here[^<]*/g)).toEqual(['Not listed here: 11 more findings (10 errors, 1 warning).']);
});

test('two copies in one repository count it once', () => {
  const places = (...sources: string[]) => ({ places: sources.map((source) => ({ source })) });
  expect(spreadOf({ versions: [places('shop', 'till'), places('shop')] })).toBe('2 versions in 2 repositories');
});
