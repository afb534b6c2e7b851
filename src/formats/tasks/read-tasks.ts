import type { TextFile } from '../../core/text/text-file.ts';
import { entriesOf, parseData, stringsOf, valueAt } from '../data.ts';
import { emptyTaskFile, namePattern, type Runner, type TaskFile } from './task-file.ts';

export async function readTasks(runner: Runner, file: TextFile): Promise<TaskFile> {
  if (runner === 'make') return readMakefile(file.text);
  if (runner === 'just') return readJustfile(file.text);
  const data = await parseData(file);
  return runner === 'task' ? readTaskfile(data) : readScripts(data);
}

function readScripts(manifest: unknown): TaskFile {
  const scripts = entriesOf(valueAt(manifest, 'scripts')).map(([name, body]) => [name, String(body)] as const);
  return { ...emptyTaskFile(), tasks: new Map(scripts) };
}

const MAKE_VARIABLE = /\$[({][^)}]*[)}]+|%/;

function readMakefile(text: string): TaskFile {
  const found = emptyTaskFile();
  const joined = text.replace(/\\\n/g, ' ');
  const variables = new Map(
    [...joined.matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*([^$#\n]*)$/gm)].map(([, name, value]) => [name, value?.trim()]),
  );
  const expand = (words: string): string =>
    words.replace(/\$[({](\w+)[)}]/g, (written, name: string) => variables.get(name) ?? written);

  for (const [, paths = ''] of joined.matchAll(/^ *[-s]?include[ \t]+([^#\n]+)/gm)) {
    for (const path of expand(paths).trim().split(/\s+/)) {
      if (!/[$*]/.test(path)) found.includes.push({ path });
      else found.open = true;
    }
  }
  for (const [, targets = '', body = ''] of joined.matchAll(/^ *([^\s#:=][^#:=\n]*?)&?::?(?![:=])(.*(?:\n\t.*)*)/gm)) {
    for (const name of expand(targets).match(/(?:\$[({][^)}]*[)}]+|\S)+/g) ?? []) {
      // A catch-all rule only swallows extra arguments, unless it hands the target's name to a program.
      if (name === '%')
        found.open ||= /^\t[@-]*(?![@-]|echo|printf|:|true|#|\$[({](?:error|warning|info)).*\$[({]?@/m.test(body);
      if (name === '%' || name.startsWith('.')) continue;
      if (!MAKE_VARIABLE.test(name)) found.tasks.set(name, body.replace(/#.*/g, '').trim());
      else if (name.replace(MAKE_VARIABLE, '') === '') found.open = true;
      else found.patterns.push(namePattern(name, MAKE_VARIABLE));
    }
  }
  // `name\:part` is one target.
  for (const [, name = ''] of joined.matchAll(/^((?:[\w.-]+\\:)+[\w.-]+)\s*:/gm))
    found.tasks.set(name.replaceAll('\\', ''), '');
  found.open ||= /^\$\((?:eval|foreach|call)\b|^\.DEFAULT\s*:/m.test(joined);
  return found;
}

/** Whether the name stands whole before a rule's colon, or in a variable that a rule could use. */
export function mayHaveTarget(makefile: Buffer, name: string): boolean {
  const text = (start: number, end: number): string => makefile.toString('latin1', Math.max(start, 0), end);
  const { length } = Buffer.from(name);
  for (let at = makefile.indexOf(name); at !== -1; at = makefile.indexOf(name, at + length)) {
    if (/[\w-]/.test(text(at - 1, at) + text(at + length, at + length + 1))) continue;
    let start = makefile.lastIndexOf(10, at) + 1;
    while (/\\\r?\n$/.test(text(start - 3, start))) start = makefile.lastIndexOf(10, start - 2) + 1;
    const before = text(start, at).replace(/^.*\r(?!\n)|^\xef\xbb\xbf/s, '');
    const end = makefile.indexOf(10, at);
    const hasColon = /^[^#]*[:\\]/.test(text(at, end === -1 ? makefile.length : end));
    if (/^\w+[ \t]*[:?]?=[^#]*$/.test(before) || (hasColon && /^(?!\t)[^#:]*$/.test(before))) return true;
  }
  return false;
}

function readJustfile(text: string): TaskFile {
  const found = emptyTaskFile();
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

function readTaskfile(data: unknown): TaskFile {
  const found = emptyTaskFile();
  for (const [name, task] of entriesOf(valueAt(data, 'tasks'))) {
    if (name.includes('*')) found.patterns.push(namePattern(name, /\*/));
    for (const alias of [name, ...stringsOf(valueAt(task, 'aliases'))]) {
      found.tasks.set(alias, JSON.stringify(valueAt(task, 'cmds') ?? task) ?? '');
    }
  }
  for (const [name, include] of entriesOf(valueAt(data, 'includes'))) {
    const [path] = stringsOf(valueAt(include, 'taskfile') ?? include);
    const namespaces =
      valueAt(include, 'flatten') === true ? [undefined] : [name, ...stringsOf(valueAt(include, 'aliases'))];
    for (const namespace of namespaces) {
      if (namespace !== undefined) found.tasks.set(namespace, '');
      if (path !== undefined && !/\{\{|:\/\/|^[~$]/.test(path)) found.includes.push({ path, namespace });
      else if (namespace === undefined) found.open = true;
      else found.patterns.push(namePattern(`${namespace}:*`, /\*/));
    }
  }
  return found;
}
