import fs from 'node:fs';
import { type Files, type Project, repository } from './project.ts';

export const NOW = ['--now', '2026-06-30T12:00:00Z'];
export const BOARD = '.twining/blackboard.jsonl';
export const ARCHIVE = '.twining/archive/2026-06-30-blackboard.jsonl';
export const INDEX = '.twining/decisions/index.json';
export const ENTITIES = '.twining/graph/entities.json';
export const RELATIONS = '.twining/graph/relations.json';
export const METRICS = '.twining/metrics.jsonl';

export const day = (number: number) => new Date(Date.UTC(2026, 5, number)).toISOString();
export const lines = (...values: unknown[]) =>
  values.map((value) => `${typeof value === 'string' ? value : JSON.stringify(value)}\n`).join('');
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

export const post = (id: string, more = {}) => ({
  entry_type: 'finding',
  summary: 'Same',
  detail: '',
  tags: [],
  scope: 'project',
  agent_id: 'main',
  id,
  timestamp: day(1),
  ...more,
});
export const decision = (id: string, more = {}) => ({
  id,
  timestamp: day(1),
  domain: 'code',
  scope: 'project',
  summary: `Decide ${id}`,
  confidence: 'high',
  status: 'active',
  affected_files: [],
  affected_symbols: [],
  ...more,
});
export const entity = (id: string, scope?: string, more = {}) => ({
  id,
  name: id,
  type: 'file',
  properties: scope ? { scope } : {},
  created_at: day(1),
  updated_at: day(1),
  ...more,
});
export const relation = (id: string, source: string, target: string, more = {}) => ({
  id,
  source,
  target,
  type: 'decided_by',
  properties: {},
  created_at: day(1),
  ...more,
});
export const junk = (id: string) =>
  post(id, {
    summary: 'Archive: 1 entries archived',
    detail: 'Archive summary: 1 entries archived. One.',
    tags: ['archive'],
  });

export interface Records {
  posts?: { id: string; timestamp: string }[];
  decisions?: ReturnType<typeof decision>[];
  entities?: { id: string }[];
  relations?: { id: string }[];
}

export function filesBackend({ posts = [], decisions = [], entities = [], relations = [] }: Records): Files {
  const rows = decisions.map(
    ({ id, timestamp, domain, scope, summary, confidence, status, affected_files, affected_symbols }) => ({
      id,
      timestamp,
      domain,
      scope,
      summary,
      confidence,
      status,
      affected_files,
      affected_symbols,
      commit_hashes: [],
    }),
  );
  return {
    '.twining/config.yml': 'storage:\n  backend: files\n',
    [BOARD]: lines(...posts),
    [INDEX]: pretty(rows),
    [ENTITIES]: pretty(entities),
    [RELATIONS]: pretty(relations),
    ...Object.fromEntries(decisions.map((one) => [`.twining/decisions/${one.id}.json`, pretty(one)])),
  };
}

export function exported(value: object) {
  const sorted = (_, inner) =>
    inner instanceof Object && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  return `${JSON.stringify(value, sorted, 2)}\n`;
}

export function sqliteBackend({ posts = [], decisions = [], entities = [], relations = [] }: Records): Files {
  const kinds = { 'posts/2026-06': posts, decisions, 'graph/entities': entities, 'graph/relations': relations };
  return Object.fromEntries(
    Object.entries(kinds).flatMap(([folder, records]) =>
      records.map((one) => [`.twining/records/${folder}/${one.id}.json`, exported(one)]),
    ),
  );
}

export const store = (records: Records, files: Files = {}) => repository({ ...filesBackend(records), ...files });
export const tidy = (project: Project, ...flags: string[]) => project.json('store', 'housekeeping', ...NOW, ...flags);
export const jsonIn = (project: Project, file: string) => JSON.parse(project.read(file));
export const linesIn = (project: Project, file: string) =>
  fs.existsSync(project.path(file))
    ? project
        .read(file)
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [];
export const idsIn = (project: Project, file: string) => linesIn(project, file).map(({ id }) => id);
