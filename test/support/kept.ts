import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { CHECKOUT, type Project } from './project.ts';

/** A file that has only just changed keeps a result out of the cache. */
export function settle() {
  return setTimeout(30);
}

/** Runs `check`, and tells whether it answered without loading the checks. `ahead` moves its clock. */
export function watchedCheck(project: Project, args: string[] = [], ahead = 0) {
  const [spy, mark] = [join(project.sandbox, 'spy.cjs'), join(project.sandbox, 'loaded.txt')];
  fs.writeFileSync(
    spy,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(mark)}, Object.keys(require.cache).join()));
     const now = Date.now;
     if (${ahead}) globalThis.Date = class extends Date {
       constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
       static now = () => now() + ${ahead};
     };`,
  );
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(spy)}`;
  const { status, stdout, stderr } = project.run('check', ...args);
  delete project.env.NODE_OPTIONS;
  const loaded = fs.readFileSync(mark, 'utf8');
  return {
    output: { status, stdout, stderr },
    isKept: !/[\\/]checks-/.test(loaded),
    hasLoadedMore: /[\\/]command[\\/](?!kept-)/.test(loaded),
  };
}

/** With the cache out of the way, which it leaves as it was. */
export function coldCheck(project: Project, args: string[] = [], ahead = 0) {
  const [cache, aside] = [join(project.state, 'cache-v1'), join(project.sandbox, 'aside')];
  fs.mkdirSync(cache, { recursive: true });
  fs.renameSync(cache, aside);
  const { output } = watchedCheck(project, args, ahead);
  fs.rmSync(cache, { recursive: true, force: true });
  fs.renameSync(aside, cache);
  return output;
}

export function keptReports(project: Project) {
  const cache = join(project.state, 'cache-v1');
  const names = fs.existsSync(cache) ? fs.readdirSync(cache) : [];
  return names.filter((name) => name.startsWith('check-')).map((name) => join(cache, name));
}

/** When each kept report was made. Renewing its stamps does not change that. */
export function runsBehindReports(project: Project) {
  return keptReports(project).map((file) => /"from":(\d+)/.exec(fs.readFileSync(file, 'latin1'))?.[1]);
}

/** The library's answer with the cache, and whether it came from there. If it did, it is held to one without the cache. */
export async function warmAndCold(project: Project, scope: object, story?: string) {
  // The cache is part of the build only.
  const { check } = await import(pathToFileURL(join(CHECKOUT, 'dist/index.js')).href);
  const answer = (state: string) =>
    check({ cwd: project.root, env: { ...project.env, HARNESS_GC_STATE: state }, all: true, ...scope });
  await settle();
  const before = runsBehindReports(project);
  const warm = await answer(project.state);
  const isKept = before.length > 0 && runsBehindReports(project).join() === before.join();
  if (isKept) expect(warm, story).toEqual(await answer(fs.mkdtempSync(join(project.sandbox, 'cold-'))));
  return { warm, isKept };
}
