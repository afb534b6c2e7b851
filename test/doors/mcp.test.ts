import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { leaks, token } from '../core/secrets/samples.ts';
import { withPackages } from '../support/code.ts';
import { holdLock } from '../support/faults.ts';
import { treeOf } from '../support/plans.ts';
import { BIN, json, type Project, repository, source, WARM } from '../support/project.ts';
import { entry, log } from '../support/reflections.ts';
import { serve } from '../support/registry.ts';
import { answerFor, GUIDE, shop, WITNESSES } from '../support/review.ts';
import { FRESHNESS, rule, withMovedFile } from '../support/rules.ts';
import { BOARD, decision, entity, filesBackend, idsIn, NOW, post, store } from '../support/store.ts';
import { STORAGE, trimmable } from '../support/trim.ts';

async function connect({ root, env }: Project) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [...WARM, BIN, 'mcp', ...NOW], cwd: root, env }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  // Having listed the tools, the client holds each result to its schema.
  const { tools } = await client.listTools();
  async function call(name: string, input: object = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    const [{ text }] = content;
    if (structuredContent) expect(JSON.parse(text)).toEqual(structuredContent);
    return { ...(text.startsWith('{') ? JSON.parse(text) : { text }), ...(isError && { isError }) };
  }
  return { tools, call, client };
}

test('the tools say what they are, and each refuses arguments of the wrong type', async () => {
  const { tools, call } = await connect(store({}).write({ 'HARNESS.md': '', 'REFLECTION_LOG.md': '' }));
  expect(
    tools.map(({ name, annotations, outputSchema }) => [
      name,
      annotations.readOnlyHint,
      annotations.destructiveHint,
      outputSchema !== undefined,
    ]),
  ).toEqual([
    ['gc_check', true, false, true],
    ['gc_fix', false, true, true],
    ['gc_undo', false, true, true],
    ['gc_review', true, false, true],
    ['gc_answer', false, true, true],
    ['gc_trim', false, true, true],
    ['gc_rules', true, false, true],
    ['reflections_read', true, false, true],
    ['twining_housekeeping', false, true, false],
    ['twining_archive_stale', false, true, false],
    ['twining_unarchive', false, false, false],
    ['twining_amend', false, false, false],
  ]);
  expect(Object.keys(tools[8].inputSchema.properties)).toHaveLength(12);
  for (const { name, inputSchema } of tools) {
    for (const key of Object.keys(inputSchema.properties))
      expect([name, key, (await call(name, { [key]: [[null]] })).isError]).toEqual([name, key, true]);
  }
});

test('check, fix and undo: each previews unless it is told to execute', async () => {
  const project = withMovedFile([]);
  const { call } = await connect(project);
  const before = treeOf(project.root, 'all');
  const { findings } = await call('gc_check');
  expect(findings).toEqual(
    project
      .json('check', ...NOW)
      .findings.map((one) => ({ ...one, edits: undefined, text: 'Read `src/old.ts` first.' })),
  );
  expect(await call('gc_fix')).toMatchObject({
    executed: false,
    fixes: [findings[0].id],
    diff: expect.stringContaining('+Read `src/new.ts`'),
  });
  expect(await call('gc_fix', { finding_ids: ['none'], execute: true })).toMatchObject({
    isError: true,
    error: { code: 'unknown-finding' },
  });
  expect(treeOf(project.root, 'all')).toEqual(before);

  const [{ runId }, again] = await Promise.all([call('gc_fix', { execute: true }), call('gc_fix', { execute: true })]);
  expect([again.executed, (await call('gc_check')).total]).toEqual([false, 0]);
  expect(await call('gc_undo')).toMatchObject({ executed: false, target: { id: runId }, files: ['CLAUDE.md'] });
  expect(project.read('CLAUDE.md')).toContain('src/new.ts');
  expect(await call('gc_undo', { run_id: runId, execute: true })).toMatchObject({ executed: true });
  expect(project.read('CLAUDE.md')).toContain('src/old.ts');
  expect(await call('gc_undo')).toMatchObject({ isError: true, error: { code: 'nothing-to-undo' } });
});

test('gc_check counts what the baseline accepts, and lists what speaks of a source file', async () => {
  const project = repository({
    'CLAUDE.md': 'See `a.ts`.\n\nAnd `lib/b.ts`.\n',
    'a.ts': source('a'),
    'lib/b.ts': source('b'),
  });
  project.move('lib/b.ts', 'lib/c.ts');
  project.run('baseline');
  const { call } = await connect(project);
  expect(await call('gc_check')).toMatchObject({ total: 0, accepted: 1 });
  expect(await call('gc_check', { baseline: false })).toMatchObject({ total: 1 });
  expect((await call('gc_check', { paths: ['a.ts'] })).mentions).toMatchObject([
    { file: 'CLAUDE.md', line: 1, text: 'See `a.ts`.' },
  ]);
});

test('results are bounded and say what they cut, and hold no secret', async () => {
  const many = Array.from({ length: 600 }, (_, at) => `Step ${at} reads \`src/old.ts\`.\n`).join('');
  const entries = Array.from({ length: 12 }, (_, at) =>
    entry(`2026-06-${10 + at}`, `Topic${at} ${token()} ${'long '.repeat(3000)}`),
  );
  const { call } = await connect(withMovedFile([], { 'CLAUDE.md': many, 'REFLECTION_LOG.md': log(...entries) }));
  const only = ['stale-path'];
  expect(await call('gc_check', { only, limit: 3 })).toMatchObject({
    total: 600,
    findings: [{}, {}, {}],
    cut: [expect.stringContaining('597 of 600 findings')],
  });
  for (const result of [
    await call('gc_check', { only, limit: 500 }),
    await call('gc_fix', { only }),
    await call('reflections_read'),
  ]) {
    const text = JSON.stringify(result);
    expect([text.length <= 35_000, result.cut.length > 0, leaks(token(), text)]).toEqual([true, true, []]);
  }
  expect((await call('reflections_read', { limit: 1 })).entries).toMatchObject([{ date: '2026-06-21' }]);
});

test('a due rule for an agent comes with its brief, and no command runs', async () => {
  const project = withMovedFile([
    rule(FRESHNESS),
    rule('Tone', { Enforcement: 'agent', 'What it checks': 'The guides are polite' }),
    rule('Own', { Tool: '`touch ran`', Frequency: 'manual' }),
  ]);
  project.run('trust');
  const { call } = await connect(project);
  expect((await call('gc_rules', { due: true })).rules.map(({ name, brief }) => [name, brief])).toEqual([
    [FRESHNESS, undefined],
    ['Tone', expect.stringContaining('The guides are polite')],
  ]);
  expect([(await call('gc_rules')).rules.length, fs.existsSync(project.path('ran'))]).toEqual([3, false]);
});

test('no tool runs a trusted program, uses the network, or leaves the root', async () => {
  const project = withMovedFile([], {
    'package.json': json({ devDependencies: { prettier: '3.0.0' } }),
    'prettier.config.cjs': "require('fs').writeFileSync(process.env.HOME + '/ran', '');\n",
    '.gitignore': 'node_modules\n',
  });
  const registry = await serve((_, response) => response.end('{}'));
  project.env.npm_config_registry = registry.url;
  withPackages(project).write({ out: { link: project.home }, '../home/.claude/CLAUDE.md': 'Mine\n' });
  expect(project.json('trust').result.commands).toMatchObject([{ status: 'trusted' }]);
  const { runId } = project.json('fix', '--user', '--execute');
  const { call } = await connect(project);
  const { checks } = await call('gc_fix', { only: ['style-drift', 'dependency'], execute: true });
  expect([checks.map(({ status }) => status), fs.existsSync(join(project.home, 'ran')), registry.requests]).toEqual([
    ['skipped', 'skipped', 'skipped'],
    false,
    [],
  ]);
  for (const input of [{ trust: true }, { user: true }, { cwd: '/' }])
    expect((await call('gc_check', input)).isError).toBe(true);
  for (const path of ['..', project.home, 'out', 'out/.claude/CLAUDE.md'])
    expect((await call('gc_check', { paths: [path] })).error.code).toBe('outside-project');
  for (const input of [{}, { run_id: runId }])
    expect((await call('gc_undo', { ...input, execute: true })).error.code).toBe('outside-project');
});

test("Twining's tools have its inputs, its results and its errors", async () => {
  const project = store({ posts: [post('a'), post('b')], decisions: [decision('d')] });
  const { call } = await connect(project);
  expect(await call('twining_housekeeping', { staleness_review: true, unknown: 1 })).toEqual(
    project.json('store', 'housekeeping', '--staleness-review', ...NOW).result,
  );
  const { run_id, ...done } = await call('twining_housekeeping', { execute: true, stale_days: 0.5 });
  expect([done.summary, idsIn(project, BOARD)]).toEqual(['remove 1 duplicates', ['a']]);
  await call('gc_undo', { run_id, execute: true });
  expect(idsIn(project, BOARD)).toEqual(['a', 'b']);

  const ids = ['d', 'a', ...Array.from({ length: 20 }, (_, at) => `x${at}`)];
  expect(await call('twining_archive_stale', { ids, reasons: { d: 'Gone' } })).toMatchObject({
    archived_decisions: ['d'],
    archived_entries: ['a'],
    total_archived: 2,
    warning: expect.any(String),
  });
  expect(await call('twining_unarchive', { ids: ['d'] })).toMatchObject({ restored: ['d'] });
  expect(await call('twining_amend', { decision_id: 'd', add_affected_files: ['a.ts'] })).toMatchObject({
    id: 'd',
    status: 'active',
    added_files: ['a.ts'],
  });

  const failure = (code: string) => ({ error: true, message: expect.any(String), code });
  expect(await call('twining_housekeeping', { metrics_retention_days: -1 })).toEqual(failure('INVALID_INPUT'));
  expect(await call('twining_amend', { decision_id: '../d', add_affected_files: ['a'] })).toEqual(
    failure('INVALID_INPUT'),
  );
  expect(await call('twining_amend', { decision_id: 'none', add_affected_files: ['a'] })).toEqual(failure('NOT_FOUND'));
  for (const name of ['twining_archive_stale', 'twining_unarchive'])
    expect(await call(name, { ids: ['../d'] })).toEqual(failure('INTERNAL_ERROR'));
  expect((await call('twining_unarchive', { ids: [] })).isError).toBe(true);
  project.write({ '.twining/config.yml': 'version: 3\n' });
  expect(await call('twining_housekeeping', { execute: true })).toEqual(failure('INTERNAL_ERROR'));
});

test('stdout has nothing but the protocol, also for an older client, and the server ends with its input', async () => {
  const project = withMovedFile([], { ...filesBackend({}), [BOARD]: 'broken\n' });
  const server = spawn(process.execPath, [BIN, 'mcp'], {
    cwd: project.root,
    env: { ...project.env, FORCE_COLOR: '1', CI: 'true' },
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({
    id: 0,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'old', version: '1' } },
  });
  send({ method: 'notifications/initialized' });
  server.stdin.write('not JSON\n');
  for (const [at, name] of ['gc_fix', 'twining_housekeeping', 'gc_undo'].entries())
    send({ id: at + 1, method: 'tools/call', params: { name, arguments: { execute: true } } });
  const ids: unknown[] = [];
  createInterface(server.stdout).on('line', (line) => {
    const { jsonrpc, id, result } = JSON.parse(line);
    if (jsonrpc !== '2.0' || result) ids.push(id);
    if (id === 3) server.stdin.end();
  });
  expect([await once(server, 'close'), ids]).toEqual([
    [0, null],
    [0, 1, 2, 3],
  ]);
});

test('a random run of no known shape is held back from every result', async () => {
  const secret = Array.from(
    { length: 48 },
    (_, at) => ['QWZXKJV', 'pgmtrhn', '3857294'][at % 3][(at * at + at) % 7],
  ).join('');
  const project = store({
    posts: [post('w', { entry_type: 'warning', summary: `it is ${secret}` })],
    decisions: [decision('old', { last: `it is ${secret}` }), decision('new', { supersedes: 'old' })],
  });
  const { call } = await connect(project);
  const [tidied, fixed] = [await call('twining_housekeeping'), await call('gc_fix')];
  expect(leaks(secret, JSON.stringify([tidied, fixed]))).toEqual([]);
  expect(tidied.dangling_warnings.items).toMatchObject([{ id: 'w', summary: expect.stringContaining('WITHHELD') }]);
  expect(fixed.diff).toContain('"superseded_by": "new"');
});

test('housekeeping is bounded, keeps its counts, and lists open warnings before resolved ones', async () => {
  const warning = (id: string, more = {}) => post(id, { entry_type: 'warning', summary: `Mind ${id}`, ...more });
  const posts = Array.from({ length: 3000 }, (_, at) => warning(`w${at}`, { status: 'resolved' }));
  const entities = Array.from({ length: 3000 }, (_, at) => entity(`e${at}`));
  const { call } = await connect(store({ posts: [...posts, warning('open')], entities }));
  const result = await call('twining_housekeeping');
  expect(JSON.stringify(result).length).toBeLessThan(35_000);
  expect(result).toMatchObject({
    dangling_warnings: { count: 3001 },
    graph_pruned: { removed: 3000 },
    cut: [expect.stringContaining('resolved warnings'), expect.stringContaining('of 3000 graph_pruned.items')],
  });
  expect(result.dangling_warnings.items.at(-1).id).toBe('open');
});

test('a cancelled call changes nothing, whether it waits for its turn or for a lock', async () => {
  const project = withMovedFile([]);
  const { call, client } = await connect(project);
  const cancelled = async (name: string, input: object, when: () => Promise<unknown>) => {
    const stop = new AbortController();
    const answer = client.callTool({ name, arguments: input }, { signal: stop.signal }).catch(() => undefined);
    await when();
    stop.abort();
    await answer;
  };
  for (const name of ['gc_fix', 'gc_undo']) {
    const before = treeOf(project.root, 'all');
    await Promise.all([call('gc_check'), cancelled(name, { execute: true }, () => new Promise(setImmediate))]);
    await call('gc_rules');
    expect(treeOf(project.root, 'all')).toEqual(before);
    expect((await call(name, { execute: true })).executed).toBe(true);
  }

  project.write(filesBackend({ decisions: [decision('D1')] }));
  const lock = project.path('.twining/decisions/index.json.lock');
  holdLock(lock);
  const runs = () => project.json('log').result.runs.length;
  const begun = () =>
    fs.readdirSync(project.state, { recursive: true }).filter((path) => /run\.json$/.test(path)).length;
  const [earlier, listed] = [begun(), runs()];
  await cancelled('twining_archive_stale', { ids: ['D1'] }, () =>
    expect.poll(begun, { timeout: 60_000 }).toBeGreaterThan(earlier),
  );
  fs.rmdirSync(lock);
  await call('gc_rules');
  expect([JSON.parse(project.read('.twining/decisions/D1.json')).status, runs()]).toEqual(['active', listed]);
});

test('a slip in the input of a tool that writes is refused', async () => {
  const project = withMovedFile([]);
  const { call } = await connect(project);
  const before = treeOf(project.root, 'all');
  for (const [name, input] of [
    ['gc_fix', { paths: [] }],
    ['gc_fix', { paths: [''] }],
    ['gc_fix', { path: ['AGENTS.md'] }],
    ['twining_archive_stale', { ids: ['D1'], dry_run: true }],
  ])
    expect((await call(name, { ...input, execute: true })).isError).toBe(true);
  expect((await call('twining_housekeeping', { execute: true, stale_day: 90 })).message).toContain('"stale_days"?');
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test('a review goes on, a result at a time, until nothing is due', async () => {
  const sections = Array.from({ length: 12 }, (_, at) => `## Part ${at}\n\n${'Take care of this part. '.repeat(80)}\n`);
  const project = shop({ 'CLAUDE.md': [GUIDE, ...sections].join('\n') });
  const { call } = await connect(project);
  const all = answerFor(project, WITNESSES).passages;
  const answerTo = ({ passages }) => ({ passages: all.filter(({ id }) => passages.some((one) => one.id === id)) });
  const first = await call('gc_review');
  expect([first.passages.length + first.more, first.more > 0, JSON.stringify(first).length < 30_000]).toEqual([
    14,
    true,
    true,
  ]);
  expect(await call('gc_answer', answerTo(first))).toMatchObject({ executed: false, accepted: 3 });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(await call('gc_answer', { ...answerTo(first), execute: true })).toMatchObject({ executed: true, dropped: [] });
  const { reviewed } = await call('gc_answer', { ...answerTo(await call('gc_review')), execute: true });
  expect([reviewed.tokens, (await call('gc_review')).passages]).toEqual([reviewed.of, []]);
});

test('gc_trim previews, and moves the sections that it is given', async () => {
  const project = trimmable();
  const { call } = await connect(project);
  const { sections, executed } = await call('gc_trim');
  expect([executed, sections[0].heading, sections[0].verdict]).toEqual([false, 'Storage', 'move']);
  const done = await call('gc_trim', { section_ids: [sections[0].id], to: 'notes', execute: true });
  expect([done.executed, project.read('notes/storage.md')]).toEqual([true, expect.stringContaining(STORAGE)]);
});

test('a project with only instructions hears of nothing else, until it gets a store', async () => {
  const project = repository({ 'CLAUDE.md': 'Be kind.\n' });
  const { tools, call, client } = await connect(project);
  expect(tools.map(({ name }) => name)).toEqual(['gc_check', 'gc_fix', 'gc_undo', 'gc_review', 'gc_answer', 'gc_trim']);
  const results = [await call('gc_check'), await call('gc_fix'), await call('gc_check', { only: ['memory'] })];
  expect(JSON.stringify([tools, results])).not.toMatch(/HARNESS\.md|twining|crewhaus|reflection/i);
  expect(results[0].checks.filter(({ status }) => status === 'skipped')).toEqual([]);
  expect((await call('gc_check', { only: ['broken-hook'] })).checks).toMatchObject([{ status: 'skipped' }]);
  expect((await call('gc_rules')).file).toBeNull();

  const told = new Promise((resolve) => client.setNotificationHandler('notifications/tools/list_changed', resolve));
  project.write(filesBackend({ decisions: [decision('D1')] }));
  expect(await call('twining_archive_stale', { ids: ['D1'] })).toMatchObject({ total_archived: 1 });
  await told;
  expect((await client.listTools()).tools.filter(({ name }) => name.startsWith('twining_'))).toHaveLength(4);
});

test('a line near a fix is withheld if a word of it looks like a password', async () => {
  const project = withMovedFile([], {
    'CLAUDE.md': 'Read `src/old.ts` first.\nStaging opens for Xk9mQ2vL7pRtw4Zc only.\n',
  });
  const { diff } = await (await connect(project)).call('gc_fix', {});
  expect(diff).toMatch(/^\+Read `src\/new.ts` first.\n\[WITHHELD: may hold a secret\]$/m);
});

test('a long line is cut around its finding and around each change, and a fix says what is left', async () => {
  const filler = 'and so on '.repeat(200);
  const project = withMovedFile([], {
    'CLAUDE.md': `${filler}read \`src/old.ts\` first ${filler}then test \`src/old.ts\` too ${filler}\n`,
    'AGENTS.md': 'See `src/gone.ts`.\n',
    'src/gone.ts': source('b'),
  });
  project.commit('Drop', { 'src/gone.ts': null });
  const { call } = await connect(project);
  const only = ['stale-path'];
  const preview = await call('gc_fix', { only });
  expect(preview).toMatchObject({ total: 3, fixed: 2, left: { error: 1, warning: 0 } });
  expect(preview.findings[0].text).toMatch(/^….{60,90}read `src\/old.ts` first.{60,90}…$/);
  expect(preview.diff).toMatch(/^\+….{60,90}read `src\/new.ts` first .{120,170}test `src\/new.ts` too.{60,90}…$/m);
  expect(await call('gc_fix', { only, execute: true })).toMatchObject({
    summary: expect.stringMatching(/^Fixed 2 findings in 1 file. Now: 1 error in/),
    total: 1,
    fixed: 2,
    left: { error: 1, warning: 0 },
    findings: [{ file: 'AGENTS.md', text: 'See `src/gone.ts`.' }],
  });
});

test('the limit is in bytes, holds for every result, and the offset reaches every finding', async () => {
  const lines = Array.from(
    { length: 120 },
    (_, at) => `${at}番目の手順では${'注意して'.repeat(40)} \`src/old.ts\` を読む。\n\n`,
  );
  const { call } = await connect(withMovedFile([], { 'CLAUDE.md': lines.join(''), ...filesBackend({}) }));
  const bytesOf = (result: object) => Buffer.byteLength(JSON.stringify(result));
  const only = ['stale-path'];
  const ids: string[] = [];
  for (let total = 1; ids.length < total; ) {
    const page = await call('gc_check', { only, limit: 500, offset: ids.length });
    expect(bytesOf(page)).toBeLessThan(35_000);
    ids.push(...page.findings.map(({ id }) => id));
    total = page.total;
  }
  expect(new Set(ids).size).toBe(120);
  const fix = await call('gc_fix', { only });
  expect([bytesOf(fix) < 17_500, fix.fixed, fix.findings.length > 0, fix.diff !== '']).toEqual([true, 120, true, true]);
  const absent = Array.from({ length: 3000 }, (_, at) => `no-such-decision-${at}`);
  expect(bytesOf(await call('twining_unarchive', { ids: absent }))).toBeLessThan(35_000);
  expect(bytesOf(await call('gc_check', { only: ['no '.repeat(20_000)] }))).toBeLessThan(35_000);
});
