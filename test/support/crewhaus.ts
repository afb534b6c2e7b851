import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, type Files, json, Project } from './project.ts';

export const INSTANT = '2026-09-15T12:00:00.000Z';
export const NOW = ['--now', INSTANT];
export const DAY = 86_400_000;
export const SAMPLE = join(CHECKOUT, '../shared/samples/crewhaus');
export const hasSample = fs.existsSync(SAMPLE);
export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
export const idOf = (short: string) => `sess_${short.padStart(16, '0')}`;
export const lines = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
export const linesOf = (project: Project, file: string) =>
  project
    .read(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function harnessFiles(name = 'shop', files: Files = {}, top = '') {
  const all = { 'crewhaus.yaml': `name: ${name}\n`, '.crewhaus/knowledge.json': json({ share: true }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [top + path, text]));
}

export function harness(files: Files = {}) {
  return new Project(harnessFiles('shop', files));
}

export function setAge(file: string, age: number) {
  const time = new Date(Date.parse(INSTANT) - age);
  fs.utimesSync(file, time, time);
}

/** Ages are in milliseconds before the instant, by the file's ending. */
export function addSession(project: Project, short: string, ages: number | Record<string, number>, text = '{}') {
  for (const [ending, age] of Object.entries(typeof ages === 'number' ? { json: ages, jsonl: ages } : ages)) {
    const file = `.crewhaus/sessions/${idOf(short)}.${ending}`;
    setAge(project.write({ [file]: text }).path(file), age);
  }
  return project;
}

export function sessionsOf(project: Project) {
  return fs.readdirSync(project.path('.crewhaus/sessions')).map((name) => name.replace(/^sess_0*/, ''));
}

/** A chain of one record a day, up to the day before the instant. */
export function chainFiles(kinds = ['policy_decision', 'model_call', 'secrets_access']) {
  const files: Record<string, string> = {};
  let prevHash = 'GENESIS';
  for (const [seq, kind] of kinds.entries()) {
    const body = {
      ts: Date.parse(INSTANT) - (kinds.length - seq) * DAY,
      version: 1,
      kind,
      seq,
      payload: { z: seq, a: [] },
    };
    const [hash, day] = [sha256(`${prevHash}|${JSON.stringify(body)}`), new Date(body.ts).toISOString().slice(0, 10)];
    files[`.crewhaus/audit/${day}.jsonl`] = lines({ ...body, prevHash, hash });
    files['.crewhaus/audit/_chain-tail.json'] = JSON.stringify({ day, hash, seq });
    prevHash = hash;
  }
  return files;
}

export function memory(id: string, text: string, more: object = {}) {
  return { id, text, tags: [], createdAt: '2026-01-01T00:00:00.000Z', schemaVersion: 2, ...more };
}

/** The sample fleet, with its files' times. */
export function sampleFleet() {
  const project = new Project();
  const times = JSON.parse(fs.readFileSync(join(SAMPLE, 'mtimes.json'), 'utf8'));
  for (const path of fs.readdirSync(join(SAMPLE, 'fleet'), { recursive: true, encoding: 'utf8' })) {
    if (!fs.statSync(join(SAMPLE, 'fleet', path)).isFile()) continue;
    project.write({ [path]: fs.readFileSync(join(SAMPLE, 'fleet', path)) });
    setAge(project.path(path), Date.parse(INSTANT) - Date.parse(times.files[`fleet/${path}`] ?? times.default));
  }
  return project;
}
