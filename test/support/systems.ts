import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { TestRunner } from 'vitest';

export const IS_WINDOWS = process.platform === 'win32';

/** Skips the running test, visibly, from inside a fixture that Windows cannot have. */
export function skipOnWindows(lacking: string) {
  if (IS_WINDOWS) TestRunner.getCurrentTest()?.context.skip(`Windows has no ${lacking}`);
}

/** Windows lets few users make one. */
export function makeLink(target: string, path: string) {
  try {
    fs.symlinkSync(target, path);
    fs.readlinkSync(path);
  } catch (error) {
    skipOnWindows('symbolic links for this user');
    throw error;
  }
}

/** Whether the git on PATH is this version or a later one. */
export function hasGit(major: number, minor: number) {
  const [, first, second] = /(\d+)\.(\d+)/.exec(execFileSync('git', ['version'], { encoding: 'utf8' })) ?? [];
  return (Number(first) - major || Number(second) - minor) >= 0;
}
