import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, type Project } from './project.ts';

export function isInstalled(program: string) {
  return spawnSync(program, ['--version']).error === undefined;
}

/** As if the project had installed this repository's development tools. */
export function withPackages(project: Project) {
  fs.symlinkSync(join(CHECKOUT, 'node_modules'), project.path('node_modules'), 'junction');
  fs.appendFileSync(project.path('.git/info/exclude'), 'node_modules\n');
  return project;
}

export function statusOf(project: Project, id: string, ...flags: string[]) {
  return project.json('check', '--only', id, ...flags).checks[0];
}

export function messagesOf(project: Project, id: string, ...flags: string[]): string[] {
  return project
    .json('check', '--only', id, ...flags)
    .findings.map(({ file, line, message }) => `${file}:${line} ${message}`);
}
