// Runners whose manifest is a program or has a syntax of its own. Patterns find what it plainly declares.

import { nameOf } from '../../core/paths.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { type TaskFile, taskFileOf } from './task-file.ts';

/** The first group of each match is a name, and the second, if any, what the task does. */
export function tasksMatching(...patterns: RegExp[]): (file: Pick<TextFile, 'text'>) => TaskFile {
  return ({ text }) =>
    taskFileOf(
      patterns.flatMap((pattern) => [...text.matchAll(pattern)]).map(([, name = '', body = '']) => [name, body.trim()]),
    );
}

export function readJustfile({ text }: TextFile): TaskFile {
  const found = taskFileOf();
  for (const [, path = ''] of text.matchAll(/^!?(?:import\??|include)\s+["']([^"']+)["']/gm))
    found.includes.push({ path });
  for (const [, namespace = '', path] of text.matchAll(/^mod\??\s+([\w-]+)(?:[ \t]+["']([^"']+)["'])?/gm)) {
    const paths = path ? [path] : [`${namespace}.just`, `${namespace}/mod.just`, namespace];
    found.includes.push(...paths.map((one) => ({ path: one, namespace })));
    found.tasks.set(namespace, '');
  }
  for (const [, name = '', target = ''] of text.matchAll(/^alias\s+([\w-]+)\s*:=\s*(\S+)/gm))
    found.tasks.set(name, target);
  const recipe = /^@?([A-Za-z_][\w-]*)(?![\w-])(?:[^:\n"']|"[^"\n]*"|'[^'\n]*')*:(?!=)(.*(?:\n[ \t]+.*)*)/gm;
  for (const [, name = '', body = ''] of text.matchAll(recipe)) found.tasks.set(name, body.trim());
  return found;
}

/** Indentation tells which namespaces a task is in. */
export function readRakefile({ text }: TextFile): TaskFile {
  const found = taskFileOf();
  let namespaces: { depth: number; name: string }[] = [];
  const declaration = /^([ \t]*)(namespace|(?:multi)?task|[\w:]+Task\.new)[ (]+(?:["']([\w:-]+)|:?(\w+))/gm;
  for (const [, indent = '', keyword, quoted, bare = ''] of text.matchAll(declaration)) {
    const own = { depth: indent.length, name: quoted ?? bare };
    const chain = [...namespaces.filter(({ depth }) => depth < own.depth), own];
    if (keyword === 'namespace') namespaces = chain;
    else found.tasks.set(chain.map(({ name }) => name).join(':'), '');
  }
  return found;
}

/** The aliases of `mix.exs`, or the task that a module `Mix.Tasks.Db.Seed` is. */
export function readMix({ path, text }: TextFile): TaskFile {
  if (nameOf(path) === 'mix.exs') {
    const aliases = /defp? aliases\b[\s\S]*?(?:\n {2}end\b|$)/.exec(text)?.[0] ?? '';
    return tasksMatching(/^[ \t[]*"?([a-z][\w.]*)"?: (.*?),?$/gm)({ text: aliases });
  }
  const modules = text.match(/(?<=defmodule Mix\.Tasks\.)[\w.]+/g) ?? [];
  return taskFileOf(modules.map((name) => [name.replace(/(?<=[a-z\d])[A-Z]/g, '_$&').toLowerCase(), '']));
}

/** The line `## Usage:` names a command of DDEV, whatever its file is called. */
export function readDdevCommand({ path, text }: TextFile): TaskFile {
  const aliases = /^## Aliases:(.*)/m.exec(text)?.[1]?.match(/[\w:-]+/g) ?? [];
  const name = /^## Usage:[ \t]*([\w:-]+)/m.exec(text)?.[1] ?? nameOf(path);
  return taskFileOf([name, ...aliases].map((one) => [one, '']));
}
