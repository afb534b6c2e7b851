// Plans that only add to a file. Nothing in the file's old bytes shows that the work has been done since.

import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { harnessFiles, lines, memory } from '../../support/crewhaus.ts';
import { start } from '../../support/faults.ts';
import { treeOf } from '../../support/plans.ts';
import { Project, repository } from '../../support/project.ts';
import { entry, log } from '../../support/reflections.ts';
import { handWritten, withSkills } from '../../support/skills.ts';

const MUTE = ['skills', 'mute', 'mine'];
const NO_SETTINGS = { '.claude/settings.local.json': '' };
const forCodex = () =>
  withSkills(handWritten('mine', '.agents/skills'), { '.agents/skills/mine/agents/openai.yaml': 'interface: {}\n' });

/** The second run is another user's, so that only the files can tell of it. */
async function overtaken(project: Project, first: string[], second: string[]) {
  const slow = start(project, first, { rules: [{ action: 'wait', match: '^mkdir .*harness-gc.lock' }] });
  await slow.reached();
  project.env.HARNESS_GC_STATE = join(project.sandbox, 'other-state');
  expect(project.json(...second).exit).toBe(0);
  const done = treeOf(project.root, 'none');
  slow.release();
  const result = await slow.done;
  expect(treeOf(project.root, 'none')).toEqual(done);
  return result;
}

async function expectOutdated(project: Project, first: string[], second = first) {
  expect(await overtaken(project, first, second)).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
}

/** A command that acts at once plans again, and answers as if it had started second. */
async function expectSecond(project: Project, first: string[], second = first) {
  const { exit, error } = await overtaken(project, first, second);
  const later = project.json(...first);
  expect([exit, error?.code]).toEqual([later.exit, later.error?.code]);
}

test('promise 13: empty settings are filled once', async () => {
  await expectSecond(withSkills(handWritten('mine'), NO_SETTINGS), MUTE);
  await expectOutdated(repository(NO_SETTINGS), ['init', '--hooks', 'claude']);
});

test('promise 13: a skill gets one policy for Codex, and none once it is archived', async () => {
  await expectSecond(forCodex(), MUTE);
  await expectSecond(forCodex(), MUTE, ['skills', 'archive', 'mine', '--execute']);
});

test("promise 13: a log's last entry gets one Promoted line", async () => {
  const project = repository({ 'REFLECTION_LOG.md': log(entry('2026-01-01', 'The cache evicts keys')) });
  await expectSecond(project, ['reflections', 'promote', '2026-01-01', '--aged-out']);
});

test('promise 13: an index lists a memory once', async () => {
  const folder = '.claude/agent-memory/reviewer';
  const project = repository({
    [`${folder}/MEMORY.md`]: '- [Ports](ports.md)\n',
    [`${folder}/ports.md`]: 'Staging listens on 8443.\n',
    [`${folder}/queue.md`]: 'Jobs retry twice.\n',
  });
  const [{ id }] = project.json('check', '--only', 'memory-index').findings;
  await expectOutdated(project, ['fix', '--finding', id, '--execute']);
});

test('promise 13: a pull brings no state back to a harness that was retired meanwhile', async () => {
  const knowing = (name: string) =>
    harnessFiles(
      name,
      { [`.crewhaus/memories/${name}.jsonl`]: lines(memory(name, `A lesson of ${name}`)) },
      `${name}/`,
    );
  const project = new Project({ ...knowing('a'), ...knowing('b') });
  const sync = ['knowledge', 'sync', '--shared', project.path('store'), '--execute'];
  expect(project.json('-C', 'a', ...sync, '--push').exit).toBe(0);
  const retire = ['-C', 'b', 'retire', '--archive', project.path('old'), '--execute'];
  // A sync plans again, and then has nothing to do.
  expect((await overtaken(project, ['-C', 'b', ...sync, '--pull'], retire)).exit).toBe(0);
  expect(fs.existsSync(project.path('b/.crewhaus'))).toBe(false);
});

test('promise 13: a run does not add to a log that another has added to since it looked', async () => {
  const project = repository({ 'REFLECTION_LOG.md': log(entry('2026-01-01', 'The cache evicts keys')) });
  const add = ['reflections', 'add', '--task', 'Move', '--surprise', 'The queue drops late jobs'];
  const slow = start(project, add, { rules: [{ action: 'wait', match: '^mkdir .*harness-gc.lock' }] });
  await slow.reached();
  expect(project.json(...add).exit).toBe(0);
  slow.release();
  // It plans again, and finds its entry there.
  expect(await slow.done).toMatchObject({ exit: 2, error: { code: 'not-added' } });
  expect(project.read('REFLECTION_LOG.md').match(/drops late jobs/g)).toHaveLength(1);
});
