// Where a pin, a policy or a date can be read in two ways, nothing is deleted on a guess.

import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nearNames } from '../../../src/core/policy/near-names.ts';
import { unlistedTree } from '../../../src/core/snapshot/working-tree.ts';
import { ambiguityOf } from '../../../src/formats/dates.ts';
import { addSession, DAY, harness, idOf, NOW, setAge } from '../../support/crewhaus.ts';
import { json, Project, repository } from '../../support/project.ts';
import { Transcript, writeHome } from '../../support/skills.ts';

describe('a pin of a transcript', () => {
  const [KEPT, OTHER] = ['7c1d52e0-93ab-4f00-8a11-5be2d9c40001', '0f9e3a77-1111-4f00-8a11-5be2d9c40002'];
  function sweep(name: string, pin: string) {
    const project = new Project();
    const files = [KEPT, OTHER].map((id) => new Transcript(project, project.root, id).requests(1).save().file);
    for (const file of files) setAge(file, 90 * DAY);
    writeHome(project, { [`.config/${name}`]: json({ transcripts: { pins: [pin] } }) });
    const answer = project.json('retention', 'sweep', '--user', '--max-age-days', '30', '--execute', ...NOW);
    return { ...answer, left: files.map(fs.existsSync) };
  }

  test.each(['7C1D52E0', '7c1d52e0-93…', '5be2d9c40001', KEPT.replaceAll('-', ''), `some/folder/${KEPT}.jsonl`])(
    '%s keeps it, and no other',
    (pin) => expect(sweep('harness-gc.json', pin).left).toEqual([true, false]),
  );

  test('that fits none is named', () => {
    expect(sweep('harness-gc.json', 'ffffffff').notes.join()).toContain('"ffffffff"');
  });

  test('in a file under a near name stops the sweep', () => {
    expect(sweep('harness-gc.jsonc', KEPT)).toMatchObject({ error: { code: 'invalid-policy' }, left: [true, true] });
  });
});

describe('a policy under a near name', () => {
  test('is told from other files', () => {
    const near = ['.retention.json', 'retension.json', 'retention', 'retention-policy.yml', 'retention.json.txt'];
    const others = ['knowledge.json', 'ret.json', 'retention.md', 'retention.ts', 'retirement.json', 'sessions.json'];
    const { root } = new Project(Object.fromEntries([...near, ...others].map((name) => [name, '{}'])));
    expect(nearNames(unlistedTree(root), [''], 'retention')).toEqual(near);
  });

  test.each(['.crewhaus/retention.yaml', 'retention.json'])('%s refuses a sweep until the real one exists', (path) => {
    const project = addSession(harness({ [path]: json({ pins: [idOf('1')] }) }), '1', 90 * DAY);
    const { exit, error } = project.json('retention', 'sweep', '--execute', ...NOW);
    expect([exit, error.message]).toEqual([3, expect.stringContaining(`${path} looks like the policy`)]);
    const { result, notes } = project.write({ '.crewhaus/retention.json': '{}' }).json('retention', 'sweep', ...NOW);
    expect([result.deleted, notes.join()]).toEqual([
      [`session:${idOf('1')}`],
      expect.stringContaining(`${path} is not read`),
    ]);
  });
});

describe('an ambiguous date', () => {
  test.each([
    ['04/11/2026', '"04/11/2026" could be 2026-11-04 or 2026-04-11'],
    ['**4-11-2026** at noon', '"4-11-2026" could be 2026-11-04 or 2026-04-11'],
    ['26/11/04', '"26/11/04" does not show which number is the year'],
    ...['2026-11-04', '25/11/2026', '11/11/2026', '04.11.2026', '1.2.10', '40/40/2026'].map((text) => [
      text,
      undefined,
    ]),
  ])('%s: %s', (text = '', why) => expect(ambiguityOf(text)).toBe(why));

  test.each([
    ...['04/11/2026', '04.11.2026', 'Nov 4', '2026-02-31'].map((end) => [end, 'invalid-policy']),
    ...['2026-11-04T10:00:00+02:00', 'November 4, 2026', '11/24/2026'].map((end) => [end, undefined]),
  ])('a window that ends on %s keeps the session (%s)', (expiresAt, code) => {
    const auditWindows = [{ frameworkId: 'iso', controlId: 'A.5', expiresAt }];
    const project = addSession(harness({ '.crewhaus/retention.json': json({ auditWindows }) }), '1', 90 * DAY);
    const { error, result } = project.json('retention', 'sweep', ...NOW);
    expect([error?.code, result?.deleted ?? []]).toEqual([code, []]);
    if (code) expect(error.message).toContain(`"${expiresAt}"`);
  });

  test.each(['## 04/05/2026 Second\n\nIt rained.', '---\ndate: 04/05/2026\n---\n\nIt rained.'])(
    'begins an entry of its own, which is named: %j',
    (second) => {
      const project = new Project({ 'REFLECTION_LOG.md': `## 2026-01-02 First\n\nIt snowed.\n\n${second}\n` });
      const { result, notes } = project.json('reflections', 'read', '--all');
      expect(result.entries.map(({ line }) => line).sort()).toEqual([1, 5]);
      expect(notes).toEqual([expect.stringContaining('REFLECTION_LOG.md:5 has no date')]);
    },
  );

  test('in a schedule is a finding', () => {
    const project = repository({
      'HARNESS.md': '## Affordances\n\n### mail\n\n- **Mode**: cli\n- **Last reviewed**: 09/08/2026\n',
      'assessments/2026-01-01-assessment.md': '## Next Assessment\n\nDue: 03/10/2026\n',
      'docs/old.md': '<!-- redirect-sunset: 01/11/2026 -->\n<!-- redirect-sunset: 21/11/2026 -->\n',
      'observability/snapshots/09-10-2026-snapshot.md': '# Health\n',
    });
    const unclear = project
      .json('check', '--only', 'overdue', ...NOW)
      .findings.filter(({ message }) => message.includes('could be'));
    expect(unclear.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
      'HARNESS.md:6',
      'assessments/2026-01-01-assessment.md:3',
      'docs/old.md:1',
      'observability/snapshots/09-10-2026-snapshot.md:1',
    ]);
  });
});
