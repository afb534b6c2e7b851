import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join, resolve } from 'node:path';

export const CHECKOUT = resolve(import.meta.dirname, '../..');

/** An expected failure, which is shown without a stack trace. */
export class ReleaseError extends Error {}

/**
 * Returns what git prints.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [variables]
 */
export function git(args, variables = {}) {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', ...variables };
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: CHECKOUT, env, encoding: 'utf8' });
  if (status !== 0) throw new ReleaseError(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`);
  return stdout.trimEnd();
}

/** @param {string} file */
export function jsonOf(file) {
  return JSON.parse(fs.readFileSync(join(CHECKOUT, file), 'utf8'));
}
