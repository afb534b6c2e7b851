import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildPlan } from '../../../src/core/plan/build.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { overlay } from '../../../src/core/snapshot/overlay.ts';
import { walkWorkingTree } from '../../../src/core/snapshot/working-tree.ts';
import { decode } from '../../../src/core/text/encoding.ts';
import { additionOf } from '../../../src/features/memory/reflections/add.ts';
import { duplicateReflections } from '../../../src/features/memory/reflections/duplicates.ts';
import { logOf } from '../../../src/features/memory/reflections/log.ts';
import { promotedEntries } from '../../../src/features/memory/reflections/promoted.ts';
import { Project } from '../../support/project.ts';

const PROMOTED = '2026-06-01 → no promotion (done)';
const BODIES = ['', '\n  wrapped', '\n\n  after a blank', '\n```\n---\n```', '\n  ü\t--> x'];
const written = {
  standard: (date, mark, body, goes) =>
    `- **Date**: ${date}\n- **Surprise**: ${mark}${body}${goes ? `\n- **Promoted**: ${PROMOTED}` : ''}`,
  heading: (date, mark, body, goes) =>
    `## ${date} — T\n- **Surprise:** ${mark}${body}${goes ? `\n- **Promoted**: ${PROMOTED}` : ''}`,
  front: (date, mark, _, goes) => `---\ndate: ${date}\nsurprise: ${mark}${goes ? `\npromoted: ${PROMOTED}` : ''}\n---`,
};
const entries = fc.array(
  fc.record({
    dialect: fc.constantFrom(...Object.keys(written)),
    date: fc.constantFrom('2025-12-31', '2026-01-01', '2026-01-02'),
    body: fc.constantFrom(...BODIES),
    gap: fc.constantFrom('\n\n---\n\n', '\n\n', '\n', '\n---\n\n---\n\n', '\n\n<!-- note -->\n\n', '\n\n# Quarter\n\n'),
    goes: fc.boolean(),
    place: fc.constantFrom('log', 'fragment', 'both', 'twice'),
  }),
  { maxLength: 7 },
);
const layouts = fc.record({
  entries,
  header: fc.constantFrom(
    '',
    '# Log',
    '# Log\n\n<!-- open\n\n---',
    '# Log\n\n- **Date**: YYYY-MM-DD\n- **Task**: what',
  ),
  end: fc.constantFrom('', '\n', '\n\n---\n', '\n\n<!-- specimen -->\n'),
  archive: fc.constantFrom(undefined, '', '# Archive', '# Archive\n\n'),
  saved: fc.constantFrom('lf', 'crlf', 'utf16'),
});

function filesOf({ entries, header, end, archive, saved }) {
  const texts = entries.map(({ dialect, date, body, goes }, at) => written[dialect](date, `mark${at}.`, body, goes));
  const inLog = entries.flatMap(({ place, gap }, at) =>
    Array({ log: 1, fragment: 0, both: 1, twice: 2 }[place]).fill(gap + texts[at]),
  );
  const fragments = entries.flatMap(({ place, date }, at) =>
    place === 'fragment' || place === 'both' ? [[`reflections/active/${date}-${at}.md`, `${texts[at]}\n`]] : [],
  );
  const files = [
    ['REFLECTION_LOG.md', (header + inLog.join('') + end).trimStart()],
    ...fragments,
    ...(archive === undefined ? [] : [['reflections/archive/2026.md', archive]]),
  ];
  const save = (text) =>
    saved === 'utf16'
      ? Buffer.from(`\ufeff${text}`, 'utf16le')
      : saved === 'crlf'
        ? text.replaceAll('\n', '\r\n')
        : text;
  return Object.fromEntries(files.map(([path, text]) => [path, save(text)]));
}

async function textsUnder(snapshot, prefix) {
  const paths = snapshot.paths.files.filter((path) => path.startsWith(prefix));
  return (
    await Promise.all(paths.map(async (path) => decode(await snapshot.read(path, 1e6)).text.replaceAll('\r\n', '\n')))
  ).join('\n');
}

test('whatever the layout, merging, adding and archiving lose and double no entry', async () => {
  const project = new Project();
  const property = fc.asyncProperty(layouts, async (layout) => {
    fs.rmSync(project.root, { recursive: true });
    project.write(filesOf(layout));
    let context = {
      snapshot: walkWorkingTree(project.root),
      policy: DEFAULT_POLICY,
      now: new Date('2026-06-30T12:00:00Z'),
    };
    const apply = async (fixes) => {
      const { operations } = await buildPlan(context.snapshot, fixes);
      context = { ...context, snapshot: await overlay(context.snapshot, operations) };
    };
    await apply((await duplicateReflections(context)).flatMap(({ fix }) => (fix?.safety === 'safe' ? [fix] : [])));
    await apply([
      { operations: await additionOf(context, { date: '2026-01-01', task: 'New', surprise: 'added.' }), premises: [] },
    ]);
    await apply((await promotedEntries(context)).map(({ fix }) => fix));

    const { active } = await logOf(context);
    const [archived, inLog, inFragments] = await Promise.all(
      ['reflections/archive', 'REFLECTION', 'reflections/active'].map((prefix) => textsUnder(context.snapshot, prefix)),
    );
    expect(await promotedEntries(context)).toEqual([]);
    expect(active).toHaveLength(layout.entries.filter(({ goes }) => !goes).length + 1);
    for (const [at, { dialect, date, body, goes, place }] of layout.entries.entries()) {
      const counts = [archived, inLog, inFragments].map(
        (text) => text.split(written[dialect](date, `mark${at}.`, body, goes)).length - 1,
      );
      expect(counts).toEqual(
        goes ? [1, 0, 0] : [0, Number(place !== 'fragment'), Number(place === 'fragment' || place === 'both')],
      );
    }
    expect(inLog.split('<!-- note -->').length).toBe(
      decode(Buffer.from(filesOf(layout)['REFLECTION_LOG.md'])).text.split('<!-- note -->').length,
    );
  });
  await fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) });
});
