// What a command does when nothing goes wrong, and what stops it before it starts.

import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changedPaths, explained, Rehearsal, sample, withoutRandomIds } from '../../../support/rehearsal.ts';
import { MARK, SCENARIOS } from '../../../support/scenarios.ts';
import { leaks, token } from '../../secrets/samples.ts';

const DAMAGE: Record<string, (text: string) => string> = {
  'cut short': (text) => text.slice(0, text.search(/[:\d]/) - 1),
  emptied: () => '',
  garbled: (text) => `[\u0001${text}`,
};
const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

describe.each(SCENARIOS)('$name', (scenario) => {
  const { command, collects, target, relies = [], pin, slips, deletes, repeats, evidence } = scenario;
  const previews = collects !== undefined || command === 'retention export';

  if (previews)
    test('promise 1: the preview changes nothing', () => {
      const it = new Rehearsal(scenario);
      const before = it.whole('all');
      expect(it.project.json(...it.preview)).toMatchObject({
        executed: false,
        plan: expect.arrayContaining([expect.anything()]),
      });
      expect(it.whole('all')).toEqual(before);
    });

  test('promise 2, promise 16, promise 17: it does what its plan says and no more, leaves data that its owner reads, and does it once', async () => {
    const it = new Rehearsal(scenario);
    const { project } = it;
    const [before, shown] = [
      it.live('files'),
      previews ? withoutRandomIds(project.json(...it.preview).plan) : undefined,
    ];
    const { exit, plan, result } = withoutRandomIds(project.json(...it.args));
    expect([exit, plan]).toEqual([0, shown ?? plan]);
    const after = it.live('files');
    const named: string[] = (plan?.flatMap(({ path, to }) => [path, to ?? []].flat()) ?? result.files).map((path) =>
      it.keyOf(path),
    );
    const changed = changedPaths(before, after);
    expect(changed).toContain(it.keyOf(target));
    expect(changed.filter((path) => !named.some((one) => isWithin(path, one) || isWithin(one, path)))).toEqual([]);
    const written = plan?.map(({ path, to }) => it.keyOf(to ?? path)) ?? named;
    expect(written.filter((path) => !changed.includes(path) && !evidence?.test(path))).toEqual([]);
    await scenario.isReadable?.(project);

    if (repeats) return;
    explained(project.json(...it.args));
    expect(it.live('files')).toEqual(after);
  });

  if (collects === 'saves')
    test('promise 2, promise 3: a saved plan does the same, unless a file has changed, even in place', async () => {
      const it = new Rehearsal(scenario);
      const { project } = it;
      const { after } = await it.baseline();
      project.run(...it.preview.slice(0, -1), '--save-plan', join(project.state, '../state-plan.json'));
      const apply = () => project.json('apply', '../state-plan.json', ...it.args.filter((arg) => arg === '--user'));
      const [file, text] = [project.path(target), project.read(target)];
      const { mtime } = fs.statSync(file);
      const rewrite = (content: string) => {
        fs.writeFileSync(file, content);
        fs.utimesSync(file, mtime, mtime);
      };
      rewrite(text.replace(MARK, MARK.toUpperCase()));
      const before = it.whole('all');
      expect(apply()).toMatchObject({ exit: 3, error: { code: 'plan-outdated' } });
      expect(it.whole('all')).toEqual(before);
      rewrite(text);
      expect([apply().exit, it.live()]).toEqual([0, after]);
    });

  if (relies.length > 0)
    test('promise 4: a file that it relies on cannot be read, so it names that and does nothing', () => {
      const it = new Rehearsal(scenario);
      const cases = relies.flatMap((file) =>
        sample(Object.keys(DAMAGE), 1, scenario.name + file).map((how) => [file, how]),
      );
      for (const [file, how] of cases) {
        it.reset();
        it.project.write({ [file]: DAMAGE[how](it.project.read(file)) });
        const before = it.whole();
        const result = explained(it.project.json(...it.args));
        expect(it.whole(), `${file} ${how}`).toEqual(before);
        expect(JSON.stringify(result), how).toContain(file.split('/').at(-1));
      }
    });

  if (pin)
    test('promise 5: what is pinned, ignored or referred to stays', () => {
      const it = new Rehearsal(scenario);
      const before = it.project.write(pin).read(target);
      explained(it.project.json(...it.args));
      expect(it.project.read(target)).toBe(before);
    });

  if (deletes)
    test('promise 7: a --now in the future deletes nothing', () => {
      const it = new Rehearsal(scenario);
      const before = it.whole('all');
      expect(it.project.json(...it.args, '--now', '2999-01-01')).toMatchObject({
        exit: 3,
        error: { code: 'future-now' },
      });
      expect(it.whole('all')).toEqual(before);
    });

  if (slips)
    test('promise 8: a slip in an argument is refused', () => {
      const it = new Rehearsal(scenario);
      const before = it.whole('all');
      for (const slip of slips)
        expect.soft(explained(it.project.json(...it.args, ...slip)).error, slip.join()).toBeDefined();
      expect(it.whole('all')).toEqual(before);
    });

  test('promise 9: without a journal to write to, it refuses before the first write', async () => {
    const it = new Rehearsal(scenario);
    const before = it.whole();
    const result = await it.start([{ action: 'EACCES', match: '^\\w+ state\\b', onwards: true }]).done;
    expect(result).toMatchObject({ exit: 3, error: { code: 'state-unwritable' } });
    expect(it.whole()).toEqual(before);
  });

  if (command !== 'undo')
    test('promise 12: undo spares a later edit, and otherwise brings every byte back', async () => {
      const it = new Rehearsal(scenario);
      const { project } = it;
      const [before, timed] = [it.live(), it.live('files')];
      project.run(...it.args);
      const file = project.path(target);
      if (fs.existsSync(file) && scenario.log?.path !== target) {
        const bytes = fs.readFileSync(file);
        fs.writeFileSync(file, `Later work\n${bytes}`);
        const edited = it.whole();
        expect(project.json('undo')).toMatchObject({
          exit: 3,
          error: { message: expect.stringContaining(target.split('/').at(-1) ?? '') },
        });
        expect(it.whole()).toEqual(edited);
        fs.writeFileSync(file, bytes);
      }
      const wasGone = !fs.existsSync(file);
      expect([project.json('undo').exit, it.live()]).toEqual([0, before]);
      if (wasGone) expect(it.live('files')[it.keyOf(target)]).toBe(timed[it.keyOf(target)]);
      await scenario.isReadable?.(project);
    });

  test('promise 18: a secret in its files is in no report, log or shared store', () => {
    const secret = token();
    const it = new Rehearsal(scenario, secret);
    const printed = [...(previews ? [it.preview] : []), [...it.args, '--json'], ['log']].map((args) =>
      it.project.run(...args),
    );
    const shared = Object.entries(it.whole()).filter(([path]) => path.includes('.crewhaus-shared'));
    expect(printed.at(-1)?.stdout).toContain(command);
    expect(leaks(secret, JSON.stringify([printed, shared]))).toEqual([]);
  });
});
