import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { BIN, type Project } from '../../support/project.ts';

export const KEYS = { enter: '\r', down: '\x1b[B', interrupt: '\x03' };

/** The flags are those of util-linux. */
export const HAS_TERMINAL = process.platform === 'linux';

/** The built command on a pseudo-terminal, which `script` provides. */
export function inTerminal(project: Project, args: string[], env: Record<string, string> = {}) {
  const words = [process.execPath, BIN, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const child = spawn('script', ['-qec', `stty cols 120 rows 40; exec ${words.join(' ')}`, '/dev/null'], {
    cwd: project.root,
    env: { ...project.env, TERM: 'xterm-256color', ...env },
  });
  onTestFinished(() => void child.kill());
  let raw = '';
  let read = 0;
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    raw += chunk;
  });
  const closed = once(child, 'close');
  const screen = () => stripVTControlCharacters(raw).replaceAll('\r\n', '\n');

  async function waitFor(text: string) {
    while (!screen().includes(text, read)) {
      const hasEnded = await Promise.race([once(child.stdout, 'data').then(() => false), closed.then(() => true)]);
      if (hasEnded) throw new Error(`Ended without showing "${text}":\n${screen()}`);
    }
    read = screen().length;
  }

  return {
    waitFor,
    async answer(question: string, keys: string) {
      await waitFor(question);
      child.stdin.write(keys);
    },
    async finish() {
      const [status] = await closed;
      return { status, raw, screen: screen() };
    },
  };
}
