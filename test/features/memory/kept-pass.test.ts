import fs from 'node:fs';
import { expect, test } from 'vitest';
import { keptReports, settle } from '../../support/kept.ts';
import { repository } from '../../support/project.ts';
import { entry, log } from '../../support/reflections.ts';
import { hook } from '../../support/skills.ts';

const ORDER = entry('2026-05-01', 'Installs were slow', { Proposal: 'Use pnpm for installs' });
const BAN = entry('2026-05-02', 'The store broke', { Proposal: 'Never use pnpm for installs' });

test("a session's pass is kept until the log or the instructions change, and never if it wrote", async () => {
  const project = repository({ 'REFLECTION_LOG.md': log(ORDER), 'AGENTS.md': '# Rules\n' });
  const pass = async () => {
    await settle();
    const { executed, findings } = project.json('reflections', 'consolidate', '--session', '--execute');
    const kept = keptReports(project).map((file) => fs.statSync(file).ino);
    return { executed, checks: findings.map(({ check }) => check), kept };
  };
  expect(await pass()).toEqual({ executed: true, checks: ['memory-index'], kept: [] });
  const quiet = await pass();
  expect(quiet).toEqual({ executed: false, checks: [], kept: [expect.any(Number)] });
  expect(await pass()).toEqual(quiet);

  project.write({ 'REFLECTION_LOG.md': log(ORDER, BAN) });
  expect(await pass()).toMatchObject({ executed: true, checks: ['contradicted-memory', 'memory-index'] });
  project.write({ 'REFLECTION_LOG.md': log(ORDER) });
  expect(await pass()).toMatchObject({ checks: [] });
  project.write({ 'AGENTS.md': '# Rules\n\n- Never use pnpm for installs\n' });
  expect(await pass()).toMatchObject({ checks: ['contradicted-memory'] });
});

test("a session's end says the same from the cache, and sees a new entry", async () => {
  const project = repository({ 'REFLECTION_LOG.md': log(ORDER) });
  const end = async () => {
    await settle();
    return JSON.stringify(hook(project, 'session-end'));
  };
  const first = await end();
  expect(first).toContain('the index lacks 1 topic');
  expect(await end()).toBe(first);
  project.write({ 'REFLECTION_LOG.md': log(ORDER, BAN) });
  expect(await end()).toContain('this contradicts');
});

test('a new entry is held against its day and its task, whatever an earlier pass has kept of them', () => {
  const lesson = 'The nightly export silently drops invoices whose currency column holds lowercase codes from Stripe';
  const days = [
    entry('2026-05-01', lesson, { Task: 'Repair the export' }),
    entry('2026-05-01', 'Fonts load twice', { Task: 'Tune the page' }),
    entry('2026-05-03', 'Locks expire early', { Task: 'Tune the page' }),
  ];
  const project = repository({ 'REFLECTION_LOG.md': log(...days) });
  const duplicatesWith = (...added: string[]) => {
    project.write({ 'REFLECTION_LOG.md': log(...days, ...added) });
    const { findings } = project.json('reflections', 'consolidate', '--session');
    return findings.filter(({ check }) => check === 'duplicate-memory').map(({ message }) => message);
  };
  const again = (date: string, Task: string) => entry(date, `${lesson} webhooks`, { Task });
  expect(duplicatesWith()).toEqual([]);
  expect(duplicatesWith(again('2026-05-09', 'Repair an export job'))).toEqual([]);
  expect(duplicatesWith(again('2026-05-09', 'Repair the export'))).toEqual([
    'the entry of 2026-05-09 nearly repeats the entry of 2026-05-01',
  ]);
  const ofOneDay = again('2026-05-01', 'Repair an export job');
  const found = ['the entry of 2026-05-01 nearly repeats the entry of 2026-05-01'];
  expect(duplicatesWith(ofOneDay)).toEqual(found);
  expect(duplicatesWith(ofOneDay, BAN)).toEqual(found);
});

test('a full index stays as it is, and tells how many entries it lacks', () => {
  const index = Array.from({ length: 200 }, (_, at) => `- Topic ${at} (2025-01-01)\n`).join('');
  const project = repository({ 'REFLECTION_LOG.md': log(ORDER), 'reflections/INDEX.md': index });
  const { findings, executed } = project.json('reflections', 'consolidate', '--session', '--all', '--execute');
  expect(findings.map(({ message }) => message)).toEqual(['the index is full at 200 lines, and has none for 1 entry']);
  expect(executed).toBe(false);
});
