import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, type Project, repository, source } from '../../support/project.ts';

function shop() {
  return repository({ 'CLAUDE.md': '# Shop\n\nLogins are in `src/auth.ts`.\n', 'src/auth.ts': source('auth') });
}

function watching({ root, env }: Project, ...args: string[]) {
  const child = spawn(process.execPath, [BIN, 'check', '--watch', ...args], { cwd: root, env });
  const ended = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  let unread = '';
  const hear = (chunk: Buffer) => {
    unread += chunk;
    child.emit('text');
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', hear);
  /** All that was printed since the last call, once it holds these words. */
  async function upTo(words: string) {
    while (!unread.includes(words))
      if (await Promise.race([once(child, 'text').then(() => false), ended])) throw new Error(`It ended:\n${unread}`);
    const text = unread;
    unread = '';
    return text;
  }
  return { child, ended, upTo };
}

test('reports again after a move, a commit, a broken policy and a fix', async () => {
  const project = shop();
  const { child, ended, upTo } = watching(project);
  await upTo('No findings');

  fs.renameSync(project.path('src/auth.ts'), project.path('src/login.ts'));
  expect(await upTo('1 error')).toContain('src/login.ts');
  project.commit('Rename auth');
  await upTo('"Rename auth"');
  project.write({ 'harness-gc.json': '{ "version" 1 }' });
  await upTo('harness-gc.json:1:13: a colon is missing');
  project.write({ 'harness-gc.json': null });
  await upTo('1 error');
  project.run('fix', '--execute');
  await upTo('No findings');

  child.kill('SIGINT');
  expect(await ended).toEqual([null, 'SIGINT']);
});

test('goes on when a named file is back', async () => {
  const project = shop().write({ 'src/CLAUDE.md': '# Source\n' });
  const { upTo } = watching(project, 'src/CLAUDE.md');
  await upTo('No findings');
  project.write({ 'src/CLAUDE.md': null });
  await upTo('does not exist');
  // Until its stamps have settled, a pass is repeated whatever it watches.
  await setTimeout(600);
  project.write({ 'src/CLAUDE.md': '# Source\n' });
  expect(await upTo('No findings')).toContain('1 file');
});

test('with --since, reports again when that branch moves', async () => {
  const project = shop();
  project.git('branch', 'trunk');
  project.move('src/auth.ts', 'src/login.ts', 'Rename auth');
  const { upTo } = watching(project, '--since', 'trunk');
  await upTo('1 error');
  project.git('branch', '-f', 'trunk');
  expect(await upTo('No findings')).toContain('1 file');
});

test('ends when its reader has gone', async () => {
  const project = shop();
  const { child, ended, upTo } = watching(project, '--json');
  await upTo('"findings": []');
  child.stdout.destroy();
  project.write({ 'src/auth.ts': null });
  expect(await ended).toEqual([0, null]);
});

test.each([['--staged'], ['--trust'], ['--only', 'stale-paht'], ['missing.md']])(
  'refuses %s at the start',
  (...args) => {
    expect(shop().run('check', '--watch', ...args)).toMatchObject({ status: 2, stdout: '' });
  },
);
