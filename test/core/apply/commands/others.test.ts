// What a command does when another run, another program or the user is at work in the same files.

import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { until } from '../../../support/faults.ts';
import { treeOf } from '../../../support/plans.ts';
import { changedPaths, explained, PATIENCE, Rehearsal, sample } from '../../../support/rehearsal.ts';
import { MARK, SCENARIOS } from '../../../support/scenarios.ts';

describe.each(SCENARIOS)('$name', (scenario) => {
  const { target, log, repeats, again = [] } = scenario;

  test('promise 3: an edit between plan and apply is never lost, and a refusal is whole', async () => {
    const it = new Rehearsal(scenario);
    const { project } = it;
    const edit = MARK.toUpperCase();
    let edited = {};
    const { exit } = await it.interrupted(() => {
      project.write({
        [target]: fs.existsSync(project.path(target)) ? project.read(target).replace(MARK, edit) : edit,
      });
      edited = it.live('files');
    });
    // Some plan again, and some only append, so going on is right too.
    if (exit !== 0) expect(it.live('files')).toEqual(edited);
    expect(JSON.stringify(it.whole())).toContain(edit);
  });

  test('promise 3: a file that is taken away between plan and apply is not blamed on the disk', async () => {
    const it = new Rehearsal(scenario);
    let left = {};
    const { exit, error } = await it.interrupted(() => {
      fs.rmSync(join(it.project.sandbox, it.keyOf(target)), { force: true });
      left = it.live('files');
    });
    expect(error?.hint ?? '').not.toContain('free space');
    if (exit !== 0) expect(it.live('files')).toEqual(left);
  });

  test('promise 13: a second run waits for the first, or overtakes it, and the work is done once', async () => {
    const it = new Rehearsal(scenario);
    const { after } = await it.baseline();
    const first = it.start([{ action: 'wait', match: '^fsync (?!state).*\\.tmp$|^rmdir .*harness-gc.lock' }]);
    await first.reached();
    const [held, second] = [it.whole(), it.start([], [...it.args, ...again])];
    let hasEnded = false;
    void second.done.then(() => (hasEnded = true));
    await until(() => hasEnded || second.calls().filter((call) => call.endsWith('harness-gc.lock')).length > 1);
    expect(it.live('files')).toMatchObject(
      Object.fromEntries(Object.entries(held).filter(([path]) => path === it.keyOf(target))),
    );
    first.release();
    const exits = (await Promise.all([first.done, second.done])).map((run) => explained(run).exit);
    expect(exits).toContain(0);
    if (!repeats) expect(it.live()).toEqual(after);
    await scenario.isReadable?.(it.project);

    it.reset();
    await it.interrupted(() => expect(it.project.json(...it.args, ...again).exit).toBe(0));
    if (!repeats) expect(it.live()).toEqual(after);
    await scenario.isReadable?.(it.project);
  });

  if (log)
    test('promise 14: lines that arrive before it applies, and before its undo, are each there once', async () => {
      const it = new Rehearsal(scenario);
      const { project } = it;
      const append = (word: string) => fs.appendFileSync(project.path(log.path), log.line(word));
      const text = project.read(log.path);
      const { exit } = await it.interrupted(() => append('early'));
      if (exit !== 0) expect([exit, project.json(...it.args).exit]).toEqual([3, 0]);
      append('late');
      expect(project.json('undo')).toMatchObject({ exit: 0 });
      expect(project.read(log.path)).toBe(text + log.line('early') + log.line('late'));
    });

  test(
    'promise 15: no link that stands in for a file or folder of the project leads a write out of it',
    PATIENCE,
    async () => {
      const it = new Rehearsal(scenario);
      const { sandbox } = it.project;
      it.reset();
      const before = it.whole('none');
      it.project.run(...it.args);
      const changed = changedPaths(before, it.whole('none'));
      const withFolders = (path: string): string[] =>
        path.startsWith('project/') ? [path, ...withFolders(dirname(path))] : [];
      const places = [...new Set(changed.flatMap(withFolders))].filter((path) => dirname(path) in before).sort();
      const cases = ['from the start', 'after planning'].flatMap((when) => places.map((place) => [place, when]));
      expect(cases).not.toEqual([]);

      for (const [place, when] of sample(cases, 2, scenario.name)) {
        it.reset();
        const [outside, path] = [join(sandbox, 'outside'), join(sandbox, place)];
        let canary = {};
        const link = () => {
          fs.mkdirSync(outside);
          if (place in before) fs.renameSync(path, join(outside, 'real'));
          else if (!/\.\w+$/.test(place.replace(/.*\/\.?/, ''))) fs.mkdirSync(join(outside, 'real'));
          fs.symlinkSync(join(outside, 'real'), path);
          canary = treeOf(outside, 'all');
        };
        if (when === 'from the start') link();
        explained(await (when === 'from the start' ? it.start().done : it.interrupted(link)), `${place} ${when}`);
        expect(treeOf(outside, 'all'), `${place} ${when}`).toEqual(canary);
      }
    },
  );
});
