import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StateStore } from '../../src/core/state.ts';
import { Project } from '../support/project.ts';
import { skipOnWindows } from '../support/systems.ts';

test('the state folder appears with the first write, and is private', () => {
  const { env, state } = new Project();
  const store = StateStore.open(env);
  expect([store.read('a/b'), fs.existsSync(state)]).toEqual([undefined, false]);
  store.write('a/b', { n: 1 });
  expect(StateStore.open(env).read('a/b')).toEqual({ n: 1 });
  skipOnWindows('permission bits');
  expect(['', 'a', 'a/b.json'].map((path) => fs.statSync(join(state, path)).mode & 0o777)).toEqual([
    0o700, 0o700, 0o600,
  ]);
});

test('a folder that holds other things keeps its mode', () => {
  const { root } = new Project({ mine: '' });
  const { mode } = fs.statSync(root);
  StateStore.open({ HARNESS_GC_STATE: root }).write('a', 1);
  expect(fs.statSync(root).mode).toBe(mode);
});

test.runIf(process.platform === 'linux')('the default folder follows XDG', () => {
  expect(StateStore.open({ HOME: '/h' }).folder).toBe('/h/.local/state/harness-gc');
  expect(StateStore.open({ HOME: '/h', XDG_STATE_HOME: '/x' }).folder).toBe('/x/harness-gc');
  expect(StateStore.open({ HOME: '/h', XDG_STATE_HOME: 'relative' }).folder).toBe('/h/.local/state/harness-gc');
});

test('a damaged record is not an absent one, and a name cannot leave the folder', () => {
  const store = StateStore.open(new Project({ '../state/a.json': '{' }).env);
  expect(() => store.read('a')).toThrow('a.json cannot be read');
  expect(() => store.write('../a', 1)).toThrow('not a record name');
});
