import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BIN, type Project, repository, skill } from '../../support/project.ts';
import { entry, log } from '../../support/reflections.ts';

const NAMES = ['ash', 'elm', 'fir', 'oak'];

function atOnce({ root, env }: Project, wordsFor: (name: string, at: number) => string[]) {
  return Promise.all(
    NAMES.map((name, at) => promisify(execFile)(process.execPath, [BIN, ...wordsFor(name, at)], { cwd: root, env })),
  );
}

test('lessons that are promoted at the same moment all arrive', async () => {
  const entries = NAMES.map((name, at) => entry(`2026-01-0${at + 1}`, name));
  const project = repository({ 'REFLECTION_LOG.md': log(...entries), 'AGENTS.md': '## GOTCHAS\n' });
  await atOnce(project, (name, at) => ['reflections', 'promote', `2026-01-0${at + 1}`, '--lesson', `Prune ${name}`]);
  expect(
    project
      .read('AGENTS.md')
      .match(/(?<=Prune )\w+/g)
      ?.sort(),
  ).toEqual(NAMES);
});

test('skills that are pinned at the same moment all are', async () => {
  const project = repository(Object.fromEntries(NAMES.map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name)])));
  await atOnce(project, (name) => ['skills', 'pin', name]);
  expect(JSON.parse(project.read('harness-gc.json')).skills.pinned.sort()).toEqual(NAMES);
});
