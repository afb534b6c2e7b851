import { pathToFileURL } from 'node:url';
import { Project, repository, source } from '../../support/project.ts';

export const FILES = {
  'CLAUDE.md': 'See `src/auth.ts`.\n',
  'src/auth.ts': source('auth'),
  'src/app.ts': source('app'),
};
export const PROVEN = ['CLAUDE.md:1 error stale-path src/auth.ts -> lib/auth.ts (safe)'];
export const UNPROVEN = ['CLAUDE.md:1 warning stale-path src/auth.ts -> lib/auth.ts'];

export function moved() {
  const project = repository(FILES);
  project.move('src/auth.ts', 'lib/auth.ts');
  return project;
}

export function cloneOf(origin: Project, ...flags: string[]) {
  const clone = new Project();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  clone.git('clone', '-q', ...flags, pathToFileURL(origin.root).href, '.');
  return clone;
}
