import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { compile } from '../../../src/core/apply/compile.ts';
import { assertAllUnchanged, isAsLastRead } from '../../../src/core/apply/standing.ts';
import { WriteScope } from '../../../src/core/apply/write-scope.ts';
import { sha256 } from '../../../src/core/digest.ts';
import type { Plan } from '../../../src/core/plan/plan.ts';
import { remove } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';

const PATH = 'logs/old.txt';
const OLD = new Date('2020-01-01');
/** Longer than a tick of the file system's clock. */
const SETTLE_MS = 30;

/** A plan that removes one file, which had settled when the plan hashed it. */
async function removal() {
  const project = new Project({ [PATH]: 'old' });
  const rewrite = (text: string) => {
    fs.writeFileSync(project.path(PATH), text);
    fs.utimesSync(project.path(PATH), OLD, OLD);
  };
  rewrite('old');
  await setTimeout(SETTLE_MS);
  const input = { root: 'project', path: PATH, state: 'content', size: 3, sha256: sha256('old') } as const;
  const plan: Plan = { operations: [remove(PATH)], inputs: [input], locks: [], hashedAfter: Date.now() };
  const steps = async () => (await compile(new WriteScope({ project: project.root }, undefined), plan)).steps;
  return { project, rewrite, steps };
}

test('promise 3: the hash of a plan is not taken for a file that was rewritten since', async () => {
  const { rewrite, steps } = await removal();
  expect(await steps()).toMatchObject([{ before: { sha256: sha256('old') } }]);
  rewrite('new');
  await setTimeout(SETTLE_MS);
  expect(await steps()).toMatchObject([{ before: { sha256: sha256('new') } }]);
});

type Removal = Awaited<ReturnType<typeof removal>>;

test.each<[string, boolean, (made: Removal) => void]>([
  ['nothing', true, () => undefined],
  ['a write that keeps its size and time', false, ({ rewrite }) => rewrite('new')],
  ['its removal', false, ({ project }) => fs.rmSync(project.path(PATH))],
  [
    'its folder has left the project, with a link in its place',
    false,
    ({ project }) => {
      fs.renameSync(project.path('logs'), project.path('../logs'));
      fs.symlinkSync('../logs', project.path('logs'), 'junction');
    },
  ],
])('after %s, a file that goes needs no further reading: %s', async (_, expected, change) => {
  const made = await removal();
  const steps = await made.steps();
  await assertAllUnchanged(steps);
  change(made);
  expect(steps.map(isAsLastRead)).toEqual([expected]);
});
