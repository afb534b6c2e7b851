// Runners whose manifest is JSON, YAML or TOML.

import { extensionOf, nameOf } from '../../core/paths.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { entriesOf, parseData, stringsOf, valueAt } from '../data.ts';
import { namePattern, type TaskFile, taskFileOf } from './task-file.ts';

/** Reads the tables of tasks at these dotted keys, in which `*` stands for any key. The empty key is the whole file. */
export function tasksAt(...places: string[]): (file: TextFile) => Promise<TaskFile> {
  return async (file) => tasksIn(await parseData(file), places);
}

function tasksIn(data: unknown, places: string[]): TaskFile {
  const tasks = places.flatMap((place) => valuesAt([data], place === '' ? [] : place.split('.'))).flatMap(entriesOf);
  return taskFileOf(
    tasks.flatMap(([name, task]) =>
      [name, ...stringsOf(valueAt(task, 'alias'))].map((one) => [one, commandOf(task)] as const),
    ),
  );
}

function valuesAt(values: unknown[], [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return values;
  const inner = (value: unknown): unknown[] =>
    key === '*' ? entriesOf(value).map(([, one]) => one) : [valueAt(value, key)];
  return valuesAt(values.flatMap(inner), rest);
}

/** Shell lines where the task is no more than that, and otherwise its settings as text. */
function commandOf(task: unknown): string {
  const settings = entriesOf(task).filter(([key]) => !/^(?:description|help|alias)$/.test(key));
  const [key = '', value] = settings.length === 1 ? (settings[0] ?? []) : [];
  const command = /^(?:run|cmd|command|shell)$/.test(key) ? value : task;
  if (entriesOf(command).length > 0) return settings.length > 0 ? textOf(settings) : '';
  return [command]
    .flat()
    .map((line) => (typeof line === 'string' ? line : textOf(line)))
    .join('\n');
}

function textOf(value: unknown): string {
  return JSON.stringify(value, (_, one) => (typeof one === 'bigint' ? String(one) : one)) ?? '';
}

/** Turborepo writes the task of one package as `web#build`. */
export async function readTurbo(file: TextFile): Promise<TaskFile> {
  const { tasks } = await tasksAt('tasks', 'pipeline')(file);
  return taskFileOf([...tasks.keys()].map((name) => [name.replace(/.*#/, ''), '']));
}

/** A task is a table of `mise.toml`, a table of an included file, or a script: `mise-tasks/db/seed.sh` is `db:seed`. */
export async function readMise(file: TextFile): Promise<TaskFile> {
  const script = /mise[-/]tasks\/(.+)/.exec(file.path)?.[1];
  if (extensionOf(file.path) !== 'toml') {
    const name = (script ?? nameOf(file.path)).replace(/\.\w+$/, '').replace(/\/_default$/, '');
    return taskFileOf([[name.replaceAll('/', ':'), '']]);
  }
  const data = await parseData(file);
  const isSettings = script === undefined && /mise(?:[\w.]*|\/config[\w.]*|\/conf\.d\/.+)\.toml$/.test(file.path);
  const includes = stringsOf(valueAt(data, 'task_config', 'includes')).map((path) => ({ path }));
  return { ...tasksIn(data, [isSettings ? 'tasks' : '']), includes };
}

export async function readPoe(file: TextFile): Promise<TaskFile> {
  const data = await parseData(file);
  const settings = valueAt(data, 'tool', 'poe') ?? data;
  const includes = [valueAt(settings, 'include')].flat().flatMap((one) => stringsOf(valueAt(one, 'path') ?? one));
  return {
    ...tasksIn(settings, ['tasks', 'groups.*.tasks']),
    includes: includes.map((path) => ({ path })),
    open: valueAt(settings, 'include_script') !== undefined,
  };
}

/** `extends` brings the tasks of other files, which may be on the web. */
export async function readMoon(file: TextFile): Promise<TaskFile> {
  const data = await parseData(file);
  return { ...tasksIn(data, ['tasks']), includes: stringsOf(valueAt(data, 'extends')).map((path) => ({ path })) };
}

export async function readTaskfile(file: TextFile): Promise<TaskFile> {
  const data = await parseData(file);
  const found = taskFileOf();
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
