import fs from 'node:fs';
import { expect, test } from 'vitest';
import { treeOf } from '../../support/plans.ts';
import { repository } from '../../support/project.ts';
import {
  ARCHIVE,
  BOARD,
  day,
  decision,
  ENTITIES,
  entity,
  exported,
  INDEX,
  idsIn,
  jsonIn,
  junk,
  lines,
  linesIn,
  METRICS,
  NOW,
  post,
  RELATIONS,
  relation,
  sqliteBackend,
  store,
  tidy,
} from '../../support/store.ts';

const RETAIN = (count: number) => ({ '.twining/config.yml': `archive:\n  retain_recent: ${count}\n` });

test('promise 6: a duplicate is equal in every part, and those that differ are only reported', () => {
  const project = store({
    posts: [
      post('old', { tags: ['a', 'b'] }),
      post('new', { tags: ['b', 'a', 'a'], timestamp: day(2) }),
      post('detail', { detail: 'Why' }),
      post('tags', { tags: ['c'] }),
      post('links', { relates_to: ['x'] }),
      post('bar-1', { summary: 'a|b', scope: 'c' }),
      post('bar-2', { summary: 'a', scope: 'b|c' }),
    ],
  });
  expect(tidy(project, '--execute').result.deduplicated).toEqual({
    removed: 1,
    near_duplicates: {
      count: 1,
      items: [{ ids: ['new', 'detail', 'tags', 'links'], summary: 'Same', scope: 'project' }],
    },
  });
  const dismissed = {
    dismissed_at: '2026-06-30T12:00:00.000Z',
    dismissed_by: 'housekeeping-dedup',
    reason: 'duplicate of a newer same-text entry',
  };
  expect(linesIn(project, ARCHIVE)).toEqual([{ ...post('old', { tags: ['a', 'b'] }), dismissed }]);
});

test('an entry that is answered or resolved takes no part in deduplication', () => {
  const need = (id: string, number: number, more = {}) =>
    post(id, { entry_type: 'need', timestamp: day(number), ...more });
  const project = store({
    posts: [
      need('open', 1),
      need('answered', 2),
      need('resolved', 3, { status: 'resolved' }),
      post('answer', { relates_to: ['answered'] }),
    ],
  });
  expect(tidy(project).result.deduplicated.removed).toBe(0);
});

test('promise 16: of a line that a merge repeated one copy stays, and all other lines keep their bytes', () => {
  const odd =
    '{"summary":"Caf\\u00e9", "big":12345678901234567890,"entry_type":"finding","scope":"project","id":"odd","timestamp":"2026-06-01"}';
  const hook = JSON.stringify(post('hook', { summary: 'Hook', dismissed: false }));
  const project = store({}, { [BOARD]: `\ufeff${[odd, '<<<<<<< HEAD', '', odd, hook, '[1]', hook].join('\r\n')}` });
  const { exit, problems, result } = tidy(project, '--execute');
  expect([exit, result.deduplicated.removed]).toEqual([0, 2]);
  expect(problems.map(({ message }) => message)).toEqual([
    `${BOARD}:2 is not valid JSON.`,
    expect.stringContaining(`${BOARD}:6 lacks`),
  ]);
  expect(project.read(BOARD)).toBe(`\ufeff${[odd, '<<<<<<< HEAD', '', hook, '[1]', ''].join('\r\n')}`);
  expect(project.read(ARCHIVE)).toContain(`${odd.slice(0, -1)},"dismissed":{`);
  expect(project.read(ARCHIVE)).not.toContain('false');
});

test('promise 5: the archive pass keeps decisions, what is open, and the newest', () => {
  const typed = (id: string, entry_type: string, number: number, more = {}) =>
    post(id, { summary: id, entry_type, timestamp: day(number), ...more });
  const posts = [
    typed('decided', 'decision', 1),
    typed('asked', 'question', 2),
    typed('closed', 'need', 3, { status: 'resolved' }),
    typed('warned', 'warning', 4),
    typed('b', 'status', 9),
    typed('a', 'answer', 9, { relates_to: ['warned'] }),
  ];
  const project = store({ posts }, RETAIN(1));
  expect(tidy(project).plan).toEqual([]);
  expect(tidy(project, '--archive').result).toMatchObject({
    archived: { count: 3, kept_open: 1, file: '' },
    summary: '[preview] would archive 3 entries',
    dry_run: true,
  });
  expect(tidy(project, '--archive', '--execute').result).toMatchObject({
    archived: { file: project.path(ARCHIVE) },
    summary: 'archive 3 entries',
    dry_run: false,
  });
  expect([idsIn(project, BOARD), linesIn(project, ARCHIVE)]).toEqual([
    ['decided', 'asked', 'b'],
    [posts[2], posts[3], posts[5]],
  ]);
  expect(tidy(project).result.summary).toBe('Nothing to clean up');
});

test('resolved warnings are marked, removed ones are left out, and nothing is promoted unasked', () => {
  const warning = (id: string, number: number, more = {}) =>
    post(id, { entry_type: 'warning', timestamp: day(number), ...more });
  const project = store({
    posts: [warning('twin', 1), warning('kept', 20), warning('done', 10, { status: 'resolved' })],
    decisions: [
      decision('limit', { status: 'provisional', timestamp: '2026-06-23T12:00:00.000Z' }),
      decision('past', { status: 'provisional', timestamp: '2026-06-23T11:59:59.999Z' }),
    ],
  });
  const { result } = tidy(project, '--execute');
  expect(result.dangling_warnings.items.map(({ id, age_days, resolved }) => [id, age_days, resolved])).toEqual([
    ['done', 20, true],
    ['kept', 10, false],
  ]);
  expect(result.summary).toBe('remove 1 duplicates, 1 stale provisionals need review, 1 unresolved warnings');
  expect(jsonIn(project, INDEX)[1].status).toBe('provisional');
  expect(tidy(project, '--promote-provisionals').result).toMatchObject({
    summary: '[preview] 1 stale provisionals need review, 1 unresolved warnings',
    promoted_provisionals: { count: 0 },
    planned: { promoted_provisionals: { ids: ['past'] } },
  });
  tidy(project, '--promote-provisionals', '--execute');
  expect(jsonIn(project, INDEX).map(({ status }) => status)).toEqual(['provisional', 'active']);
  expect(jsonIn(project, '.twining/decisions/past.json')).toMatchObject({
    status: 'active',
    promoted_by: 'housekeeping-promote_provisionals',
  });
});

test('promise 7: metrics go only once they are past the limit, and odd lines stay', () => {
  const kept = lines(
    { timestamp: '2026-05-31T12:00:00.000Z' },
    { timestamp: '2027-01-01T00:00:00.000Z' },
    { timestamp: '12/31/2026' },
    {},
    '',
    '{"cut',
  );
  const project = store({}, { [METRICS]: lines({ timestamp: '2026-05-31T11:59:59.000Z' }) + kept });
  expect(tidy(project, '--metrics-retention-days', '30.5').plan).toEqual([]);
  expect(project.json('store', 'housekeeping', '--execute', '--now', '2999-01-01')).toMatchObject({
    exit: 3,
    error: { code: 'future-now' },
  });
  expect([tidy(project, '--execute').result.metrics_rotated, project.read(METRICS)]).toEqual([{ removed: 1 }, kept]);
});

test.each(['-1', '', 'x'])('promise 8: %j days are refused', (days) => {
  for (const flag of ['--stale-days', '--metrics-retention-days'])
    expect(tidy(store({}), `${flag}=${days}`, '--execute')).toMatchObject({ exit: 2, error: { code: 'usage' } });
});

test.each([[null], [''], ['[{"id":"r","source":"a"'], ['{}'], ['[{"id":"r"}]']])(
  'promise 4: with the relations %j nothing is pruned, and the rest is done',
  (text) => {
    const project = store({ posts: [post('a'), post('b')], entities: [entity('a')] }).write({ [RELATIONS]: text });
    const { exit, result } = tidy(project, '--execute');
    expect([exit, result.failed_passes, result.deduplicated.removed]).toEqual([
      2,
      [{ pass: 'graph_prune', reason: expect.stringContaining(RELATIONS) }],
      1,
    ]);
    expect(jsonIn(project, ENTITIES)).toHaveLength(1);
  },
);

test('promise 4: a broken index fails the passes that need it, and can be built anew', () => {
  const project = store(
    { decisions: [decision('b'), decision('a')] },
    {
      [INDEX]: '[\n{"id": ',
      '.twining/decisions/bad.json': '{',
      '.twining/decisions/other.json': JSON.stringify(decision('x')),
    },
  );
  const { exit, result, problems } = tidy(project, '--amend-candidates');
  expect([exit, result.failed_passes.map(({ pass }) => pass), problems.length]).toEqual([
    2,
    ['stale_provisionals', 'amend_candidates', 'superseded_backfill'],
    2,
  ]);
  expect(result.amend_candidates_error).toContain(`${INDEX}:2`);
  expect(tidy(project, '--amend-candidates', '--repair-index').result).toMatchObject({
    failed_passes: [],
    index_repair: { orphans_found: 4, repaired: 0, skipped_invalid: 2 },
  });
  expect(tidy(project, '--repair-index', '--execute').result.index_repair.repaired).toBe(2);
  expect(project.read(INDEX)).toBe(
    JSON.stringify(
      ['a', 'b'].map((id) => ({ ...decision(id), commit_hashes: [] })),
      null,
      2,
    ),
  );
});

test('repeated relations fold into the first', () => {
  const properties = (origin: string, more = {}) => ({ properties: { origin, ...more } });
  const project = store({
    entities: [entity('a'), entity('b')],
    relations: [
      relation('1', 'a', 'b', properties('declared')),
      relation('2', 'a', 'b', properties('derived', { note: 'n' })),
      relation('3', 'a', 'b'),
      relation('3', 'b', 'a'),
      relation('4', 'a', 'gone'),
      relation('5', 'a', 'gone'),
    ],
  });
  const counts = {
    duplicate_groups: 2,
    duplicate_relations: 3,
    skipped_id_collisions: 1,
    failed_groups: 1,
    by_type: { decided_by: 3 },
  };
  expect(tidy(project, '--dedup-relations').result.relation_dedup).toMatchObject({ ...counts, removed: 0 });
  expect(tidy(project, '--dedup-relations', '--execute').result.relation_dedup).toMatchObject({
    ...counts,
    removed: 1,
  });
  expect(jsonIn(project, RELATIONS).map(({ id }) => id)).toEqual(['1', '3', '3', '4', '5']);
  expect(jsonIn(project, RELATIONS)[0].properties).toEqual({ origin: 'declared', note: 'n' });
});

test('scope repair keeps what is stored, and adds others while there is room', () => {
  const many = [...'abcdefghijklmn'];
  const project = store({
    entities: [entity('file', 'z'), entity('decided', many.slice(0, 12).join())],
    relations: [relation('1', 'file', 'decided')],
  });
  tidy(project, '--repair-entity-scopes', '--execute');
  expect(jsonIn(project, ENTITIES)[0]).toMatchObject({
    properties: { scope: [...many.slice(0, 11), 'z'].join() },
    updated_at: '2026-06-30T12:00:00.000Z',
  });
});

test('promise 15: the last successor is linked, and an id never becomes a path', () => {
  const outside = JSON.stringify(decision('../../outside'));
  const project = store(
    {
      decisions: [
        decision('old'),
        decision('a', { supersedes: 'old' }),
        decision('b', { supersedes: 'old' }),
        decision('c', { supersedes: '../../outside' }),
      ],
    },
    { 'outside.json': outside },
  );
  expect(tidy(project, '--execute').result.superseded_backfill).toEqual({
    fixed: 1,
    dangling: 1,
    items: [{ id: 'old', superseded_by: 'b' }],
  });
  expect([jsonIn(project, '.twining/decisions/old.json'), project.read('outside.json')]).toEqual([
    decision('old', { superseded_by: 'b' }),
    outside,
  ]);
});

test('each pass previews on the result of those before it', () => {
  const project = store(
    {
      posts: [junk('live'), post('gone', { scope: 'gone/' }), post('new', { summary: 'New', timestamp: day(9) })],
      decisions: [decision('p', { status: 'provisional', affected_files: ['gone.ts'] })],
      entities: [entity('orphan', 'a')],
    },
    { '.twining/config.yml': 'archive:\n  retain_recent: 1\nhousekeeping:\n  staleness_threshold: 0.5\n' },
  );
  const flags = [
    '--archive',
    '--promote-provisionals',
    '--staleness-review',
    '--repair-entity-scopes',
    '--compact-archives',
  ];
  const expected = {
    staleness_review: { candidates: [{ id: 'p' }] },
    entity_scope_repair: { examined: 0 },
    archive_compaction: { total_junk: 1, total_survivors: 1 },
  };
  expect([tidy(project, ...flags).result, tidy(project, ...flags, '--execute').result]).toMatchObject([
    expected,
    expected,
  ]);
  expect(idsIn(project, ARCHIVE)).toEqual(['gone']);
});

test('compaction drops only the junk of the loop, and says so on the board', () => {
  const near = [
    { agent_id: 'other' },
    { scope: 'src' },
    { tags: [] },
    { entry_type: 'status' },
    { detail: 'Mine' },
    { summary: 'Archive: all' },
  ].map((change) => ({ ...junk('near'), ...change }));
  const [mixed, whole] = ['.twining/archive/a.jsonl', '.twining/archive/b.jsonl'];
  const project = store(
    {},
    {
      [mixed]: lines(junk('1'), ...near, '', 'broken', junk('2')),
      [whole]: lines(junk('3')),
      '.twining/archive/c.txt': lines(junk('4')),
    },
  );
  const size = lines(junk('1')).length;
  expect(tidy(project, '--compact-archives', '--execute').result.archive_compaction).toEqual({
    files: [
      { file: project.path(mixed), junk_count: 2, survivor_count: 8, bytes_reclaimable: size * 2, deleted: false },
      { file: project.path(whole), junk_count: 1, survivor_count: 0, bytes_reclaimable: size, deleted: true },
    ],
    ...{ total_junk: 3, total_survivors: 8, total_bytes_reclaimable: size * 3, files_deleted: 1 },
  });
  expect([project.read(mixed), fs.existsSync(project.path(whole))]).toEqual([lines(...near, '', 'broken'), false]);
  const provenance = { branch: 'main', commit_sha: project.git('rev-parse', 'HEAD') };
  const summary = `Archive compaction: dropped 3 loop-junk entries from 2 archive file(s), reclaimed ~${size * 3} B`;
  expect(linesIn(project, BOARD)).toMatchObject([
    { summary, tags: ['housekeeping', 'archive-compaction'], provenance, id: expect.stringMatching(/^01[\dA-Z]{24}$/) },
  ]);
});

test('on the sqlite backend only the tree changes, in its own form, and no folder goes', () => {
  const legacy = { [BOARD]: lines(post('x'), post('y')), '.twining/twining.db': 'SQLite format 3\0' };
  const records = {
    posts: [post('a'), post('b')],
    decisions: [decision('old'), decision('new', { supersedes: 'old' })],
    entities: [entity('alone')],
    relations: [relation('r', 'x', 'y')],
  };
  const project = repository({ ...sqliteBackend(records), ...legacy });
  const { notes, result } = tidy(project, '--execute', '--repair-index');
  expect([notes, result.index_repair_error]).toEqual([
    [expect.stringContaining('after a restart')],
    expect.stringContaining('files-backend'),
  ]);
  expect(project.git('status', '--porcelain').replaceAll('.twining/', '')).toBe(
    'M records/decisions/old.json\n D records/graph/entities/alone.json\n D records/posts/2026-06/b.json\n?? archive/',
  );
  expect(project.read('.twining/records/decisions/old.json')).toBe(exported(decision('old', { superseded_by: 'new' })));
  expect(fs.readdirSync(project.path('.twining/records/graph/entities'))).toEqual([]);
});

test('promise 3: a relation that arrives after the plan saves its entity', () => {
  const project = repository(sqliteBackend({ entities: [entity('alone')], relations: [relation('r', 'x', 'y')] }));
  tidy(project, '--save-plan', '../plan.json');
  project.write(sqliteBackend({ relations: [relation('late', 'alone', 'y')] }));
  expect(project.json('apply', '../plan.json')).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
});

test.each([
  [{ '.twining/store.json': '{"format": 3}' }, 3, 'format 3'],
  [{ '.twining/config.yml': 'version: 4\n' }, 3, 'format 4'],
  [{ '.twining/records/RECORDS-FROZEN.md': '' }, 3, 'format 3'],
  [{ '.twining/store.json': '{' }, 2, 'store.json:1'],
  [{ '.twining/config.yml': 'a: [\n' }, 2, 'config.yml:'],
  [{ '.twining/config.yml': 'storage:\n  backend: cloud\n' }, 2, 'storage.backend'],
  [{ '.twining/store.json': '{"format": 2, /* old */}' }, 2, 'store.json:1'],
  [{ '.twining/config.yml': 'housekeeping:\n  staleness_threshold: 95\n' }, 2, 'staleness_threshold'],
  [RETAIN(-1), 2, 'retain_recent'],
])('a store with %j is reported, and never written', (files, exit, message) => {
  const project = store(
    { posts: [post('a'), post('b')], decisions: [decision('d')] },
    { ...files, [METRICS]: lines({ timestamp: '2020-01-01' }) },
  );
  const before = treeOf(project.root, 'all');
  for (const words of [
    ['housekeeping', '--execute'],
    ['archive-stale', 'd', '--execute'],
    ['amend', 'd', '--add-affected-files', 'a'],
  ])
    expect(project.json('store', ...words)).toMatchObject({
      exit,
      error: { message: expect.stringContaining(message) },
    });
  expect(project.run('fix', '--execute').stdout).toContain(message);
  expect(treeOf(project.root, 'all')).toEqual(before);
});

test.each([
  [
    {
      ...sqliteBackend({ posts: [post('a'), post('b')] }),
      '.twining/config.yml': 'storage:\n  export_records: false\n',
    },
    'out of reach',
  ],
  [{ '.twining/twining.db': 'SQLite format 3\0', [BOARD]: lines(post('a'), post('b')) }, 'does not see'],
])('where only the database has the records, only metrics and archives change: %#', (files, note) => {
  const project = repository({
    ...files,
    [METRICS]: lines({ timestamp: '2020-01-01' }),
    '.twining/archive/a.jsonl': lines(junk('j')),
  });
  const { plan, notes } = tidy(project, '--execute', '--archive', '--merge-sweep', '--compact-archives');
  expect([plan.map(({ path }) => path), notes.join()]).toEqual([
    [METRICS, '.twining/archive/a.jsonl'],
    expect.stringContaining(note),
  ]);
});

test('an empty database hides no file, and a linked worktree has the store of its main checkout', () => {
  const project = store({ posts: [post('a'), post('b')] }, { '.twining/config.yml': '', '.twining/twining.db': '' });
  project.git('worktree', 'add', '-q', '../linked');
  const linked = Object.assign(Object.create(project), { root: project.path('../linked') });
  expect(linked.run('store', 'housekeeping', '--execute', ...NOW).stdout).toContain(
    `harness-gc -C ${project.root} undo`,
  );
  expect([idsIn(project, BOARD), idsIn(linked, BOARD)]).toEqual([['a'], ['a', 'b']]);
  project.env.TWINING_WORKTREE_LOCAL = 'true';
  expect(tidy(linked).result.deduplicated.removed).toBe(1);
});

test('a bare check reports the store, and fix mends what is safe', () => {
  const project = store(
    {
      posts: [
        post('a'),
        post('b'),
        post('w', { entry_type: 'warning' }),
        post('young', { entry_type: 'warning', summary: 'New', timestamp: day(29) }),
      ],
      decisions: [decision('old'), decision('new', { supersedes: 'old' }), decision('p', { status: 'provisional' })],
      entities: [entity('alone')],
    },
    {
      [METRICS]: lines({ timestamp: '2020-01-01' }),
      '.twining/decisions/hidden.json': JSON.stringify(decision('hidden')),
    },
  );
  const found = () => project.findings(...NOW).map((line) => line.replace('.twining/', ''));
  const left = ['blackboard.jsonl:3 warning store-warning w', 'decisions/p.json:1 warning store-provisional p'];
  expect(found()).toEqual([
    'blackboard.jsonl:1 warning store-duplicate blackboard.jsonl (safe)',
    left[0],
    'decisions/index.json:1 error store-index index.json (safe)',
    'decisions/old.json:1 warning store-backlink old (safe)',
    left[1],
    'graph/entities.json:1 warning store-orphan entities.json (safe)',
    'metrics.jsonl:1 warning store-metrics metrics.jsonl (safe)',
  ]);
  expect(project.findings('--at', 'HEAD', ...NOW)).toHaveLength(7);
  expect(project.json('fix', '--execute', ...NOW).exit).toBe(0);
  expect([found(), idsIn(project, ARCHIVE)]).toEqual([left.map((line) => line.replace(':3', ':2')), ['b']]);
  project.run('undo');
  expect(project.git('status', '--porcelain')).toBe('');
});
