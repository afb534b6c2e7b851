import { expect, test } from 'vitest';
import { repository, skill } from '../../support/project.ts';
import { answerFor, GUIDE, LEDGER, reviewed, saved, shop, WITNESSES } from '../../support/review.ts';

const places = (result) => result.passages.map(({ file, line, lastLine, why }) => `${file}:${line}-${lastLine} ${why}`);
const isClean = (project) => project.git('status', '--porcelain') === '';

test('what loads at every start is due first, and a budget goes on to the rest', () => {
  const project = shop({ '.claude/skills/pay/SKILL.md': skill('pay'), 'modules/CLAUDE.md': 'Keep modules apart.\n' });
  const { result } = project.json('review');
  expect([places(result), result.left.passages]).toEqual([['CLAUDE.md:1-5 never-read', 'CLAUDE.md:7-9 never-read'], 2]);
  expect(result.brief).toContain(
    `<passage id="${result.passages[1].id}" file="CLAUDE.md" lines="7-9" under="# Shop">\n## Parts\n`,
  );
  expect(places(project.json('review', '--budget', String(result.passages[0].tokens)).result)).toEqual([
    'CLAUDE.md:1-5 never-read',
  ]);
  expect(isClean(project)).toBe(true);

  reviewed(project);
  expect(project.json('review').result.passages).toEqual([]);
  expect(places(project.json('review', '--budget', '1000').result)).toEqual([
    'modules/CLAUDE.md:1-1 never-read',
    '.claude/skills/pay/SKILL.md:1-5 never-read',
  ]);
});

test('after an edit to a long section, only the part that was touched is due', () => {
  const items = Array.from({ length: 400 }, (_, at) => `- Rule ${at} says that one should take care.`);
  const project = reviewed(shop({ 'CLAUDE.md': `## Rules\n\n${items.join('\n')}\n` }), []);
  project.write({ 'CLAUDE.md': `## Rules\n\n${['- A new first rule.', ...items].join('\n')}\n` });
  expect(places(project.json('review').result)).toEqual([expect.stringMatching(/^CLAUDE.md:1-1\d\d changed$/)]);
});

test('the brief hands over what check knows, and neither a secret nor an ignored file', () => {
  const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
  const project = shop({
    'CLAUDE.md': `See \`modules/till/main.py\`.\n\nUse ${token}\n`,
    '.gitignore': 'CLAUDE.local.md\n',
    'CLAUDE.local.md': 'My own notes.\n',
  });
  project.commit('Drop', { 'modules/till': null });
  const { stdout } = project.run('review', '--format', 'prompt');
  expect(stdout).toContain('- line 1: modules/till/main.py no longer exists');
  expect([stdout.includes(token.slice(4, 20)), stdout.includes('My own notes')]).toEqual([false, false]);
});

test('a preview changes nothing, the ledger is sorted and versioned, and undo takes it back', () => {
  const project = shop();
  const file = saved(project, answerFor(project, WITNESSES));
  expect(project.run('review', '--answer', file).stdout).toMatch(
    /Would record 2 passages, with 0 findings and 3 witnesses.*--answer \S+ --execute\n$/,
  );
  expect(isClean(project)).toBe(true);
  expect(project.json('review', '--answer', file, '--execute')).toMatchObject({
    executed: true,
    result: { accepted: 3, dropped: [] },
  });
  const [head, ...lines] = project.read(LEDGER).trim().split('\n');
  expect([head, lines]).toEqual(['{"version":1,"document":"CLAUDE.md"}', lines.toSorted()]);
  expect(project.json('review', '--answer', file, '--execute').executed).toBe(false);
  project.run('undo');
  expect(isClean(project)).toBe(true);
});

test('what cannot be verified is dropped and counted, and a passage with nothing else is not read', () => {
  const project = shop({ '.gitignore': '.env\n', '.env': 'RETRIES=3\n', 'src/db.py': 'password = "Vq4nT8wZ2r"\n' });
  const [client, parts] = project.json('review').result.passages;
  const quote = 'retried 3 times';
  const bad = [
    [{ quote: 'retried 4 times', fact: WITNESSES[0].fact }, 'not in the passage'],
    [{ quote: 'There are 2 modules', fact: WITNESSES[1].fact }, 'not in the passage'],
    [{ quote, fact: { has: 'MAX_RETRIES = 4', in: 'src/*' } }, 'none has the text'],
    [{ quote, fact: { has: 'MAX_.*', in: 'src/*' } }, 'none has the text'],
    [{ quote, fact: { paths: 'modules/*/', count: 3 } }, 'the count is 2'],
    [{ quote, fact: { lacks: 'x', in: 'nowhere/**' } }, 'nothing that git sees'],
    [{ quote, fact: { has: 'RETRIES=3', in: '.env' } }, 'nothing that git sees'],
    [{ quote, fact: { has: quote, in: 'CLAUDE.md' } }, 'no witness of itself'],
    [{ quote, fact: { has: 'x', in: '../*' } }, 'leaves the project'],
    [{ quote, fact: { run: 'true' } }, 'none of the four'],
    [{ quote, fact: { has: 'Vq4nT8wZ2r', in: 'src/db.py' } }, 'secret'],
  ];
  const passages = [
    { id: client.id, findings: [{ quote, message: 'Trust me.', facts: [] }], witnesses: bad.map(([item]) => item) },
    { id: parts.id, findings: [], witnesses: [WITNESSES[1], { quote: 'invented', fact: WITNESSES[1].fact }] },
    { id: '00000000', findings: [], witnesses: [] },
  ];
  const { result } = project.json('review', '--answer', saved(project, { passages }), '--execute');
  const reasons = ['has no fact', ...bad.map(([, reason]) => reason), 'not in the passage', 'no passage has this id'];
  expect(result.dropped.map(({ reason }) => reason)).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
  expect([result.accepted, places(project.json('review').result)]).toEqual([1, ['CLAUDE.md:1-5 never-read']]);
  expect(project.read(LEDGER)).not.toContain('Vq4nT8wZ2r');
});

test.each([
  ['is cut off', (text) => text.slice(0, -30), 'may be cut off'],
  ['is prose', () => 'All of it looks right.', 'no JSON object'],
  ['has another shape', () => '{"findings": []}', 'no list "passages"'],
  ['is too large', (text) => text + ' '.repeat(11 << 20), 'over the limit'],
  ['could not look', (text) => text.replace('{', '{"obstacle": "no sandbox",'), 'could not look'],
])('an answer that %s is refused whole', (_, spoil, message) => {
  const project = shop();
  const file = saved(project, spoil(JSON.stringify(answerFor(project, WITNESSES))));
  expect(project.json('review', '--answer', file, '--execute')).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining(message) },
  });
  expect(isClean(project)).toBe(true);
});

test.each([
  ['in a fence', (text) => `Here it is:\n\`\`\`json\n${text}\n\`\`\`\n`],
  ['in UTF-16', (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le')],
])('an answer %s is read', (_, save) => {
  const project = shop();
  const file = saved(project, save(JSON.stringify(answerFor(project, WITNESSES))));
  expect(project.json('review', '--answer', file).result.accepted).toBe(3);
});

test('an answer for a passage that has changed since does not count', () => {
  const project = shop();
  const file = saved(project, answerFor(project, WITNESSES));
  project.commit('Edit', { 'CLAUDE.md': GUIDE.replace('A failed', 'No failed').replace('yet', 'so far') });
  const { status, stdout } = project.run('review', '--answer', file, '--execute');
  expect([status, isClean(project)]).toEqual([2, true]);
  expect(stdout).toMatch(/may have changed since the request[\s\S]*Nothing counts as reviewed/);
});

test.each([
  ['is damaged', (text) => `${text}{"block":"a\n`, `${LEDGER}:7 is no entry`],
  ['has conflict marks', (text) => `<<<<<<< HEAD\n${text}=======\n>>>>>>> other\n`, `${LEDGER}:1 has a conflict mark`],
  ['is of a newer format', (text) => text.replace('"version":1', '"version":2'), `${LEDGER}:1 has format 2`],
])('a ledger that %s is named, counts for nothing, and is not written over', (_, spoil, message) => {
  const project = shop();
  const answer = answerFor(project, WITNESSES);
  reviewed(project).commit('Spoil', { [LEDGER]: spoil(project.read(LEDGER)) });
  const { exit, problems, result } = project.json('check');
  expect([exit, problems[0].message, result.reviewed.tokens]).toEqual([2, expect.stringContaining(message), 0]);
  expect(project.run('review', '--answer', saved(project, answer), '--execute').status).toBe(2);
  expect(isClean(project)).toBe(true);
});

test('a checkout with CRLF has the same passages, and keeps its line ends', () => {
  const project = reviewed(shop());
  const crlf = (file) => ({ [file]: project.read(file).replaceAll('\n', '\r\n') });
  project.commit('CRLF', { ...crlf('CLAUDE.md'), ...crlf(LEDGER), ...crlf('src/client.py') });
  expect([project.findings(), project.json('review').result.passages]).toEqual([[], []]);
  project.commit('Edit', { 'CLAUDE.md': `${project.read('CLAUDE.md')}\r\n## More\r\n\r\nBe kind.\r\n` });
  expect(reviewed(project).read(LEDGER)).not.toMatch(/[^\r]\n/);
});

test('a whole answer with a slip is not called cut off', () => {
  const project = shop();
  const { error } = project.json('review', '--answer', saved(project, '{"passages": [{"id": "{"},]}'));
  expect(error).toMatchObject({
    message: expect.not.stringContaining('cut off'),
    hint: expect.stringContaining('comma'),
  });
});

test('a printed brief sends no command to the terminal', () => {
  const project = shop({ 'CLAUDE.md': 'Errors are \u001b[31mred.\n' });
  expect(project.run('review', '--format', 'prompt').stdout).toContain('Errors are \\u001b[31mred.\n');
});

test('where nothing loads at every start, a second review reads nothing either', () => {
  const page = (name) => [`.claude/commands/${name}.md`, `${`Mind the ${name}. `.repeat(1500)}\n`];
  const project = reviewed(repository(Object.fromEntries(['cart', 'till'].map(page))), []);
  expect(project.json('review').result).toMatchObject({ passages: [], left: { passages: 1 } });
});
