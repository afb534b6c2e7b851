import { execFileSync } from 'node:child_process';

export const IS_WINDOWS = process.platform === 'win32';

/** Whether the git on PATH is this version or a later one. */
export function hasGit(major: number, minor: number) {
  const [, first, second] = /(\d+)\.(\d+)/.exec(execFileSync('git', ['version'], { encoding: 'utf8' })) ?? [];
  return (Number(first) - major || Number(second) - minor) >= 0;
}
