// What a rule's command needs in order to run, and what trust in it covers.

import type { CheckContext, Files } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { childOf, joinPath, nameOf, parentOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { literal } from '../../../core/text/pattern.ts';
import { OWN_PROGRAMS, type ProjectTool } from '../../../core/tools.ts';
import { Reader } from '../../../documents/reader.ts';
import { entriesOf, valueAt } from '../../../formats/data.ts';
import { withNamedScripts } from '../../code/index.ts';
import { type Launch, launchesOfLine, programOf } from '../../loading/index.ts';

const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const TASK_FILES: Record<string, string[]> = {
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
  rake: ['Rakefile'],
  tox: ['tox.ini'],
  nox: ['noxfile.py'],
  'pre-commit': ['.pre-commit-config.yaml'],
};
/** Other files on the line are what it looks at, and change all the time. */
const OBEYED = /(?:^|\/)(?:\.[^/]+|[^/]*config[^/]*)\.(?:[cm]?[jt]s|json|ya?ml|toml)$|\.mk$/;
const SCRIPT = /\.(?:(?:ba|z)?sh|py|rb|pl|awk|sed|jq|mk|[cm]js)$/;
const PATH_IN_TEXT = /[\w.*-]+(?:\/[\w.*-]+)*/g;

/** The program or script that the command starts and this machine lacks. */
export function absentIn({ machine, snapshot }: CheckContext, line: string): string | undefined {
  const launches = launchesOfLine(line, []).filter(({ isGuarded }) => !isGuarded);
  // A wrapper such as `uv run` finds its program by itself, and a later script may be built by an earlier step.
  const program = launches
    .map((launch) => programOf({ ...launch, words: launch.words.slice(0, 1) }))
    .find(
      (name) =>
        name !== undefined &&
        !machine.hasProgram(name) &&
        !OWN_PROGRAMS.some((folder) => locate(snapshot, childOf(folder, name))),
    );
  const [first] = launches;
  const script = first && placeOf(first, first.script);
  return script !== undefined && !locate(snapshot, script) && !locate(snapshot, `${script}.js`) ? script : program;
}

function placeOf({ folders }: Launch, written: string | undefined): string | undefined {
  if (written === undefined || [...folders, written].some((part) => /^[/~]|[$*`]/.test(part))) return undefined;
  return joinPath('', [...folders, written].join('/'));
}

/** However a shell comes to run a script, its name stands in the text, perhaps after a variable or as a pattern. */
function scriptsIn({ snapshot }: Files, text: string, folder: string): string[] {
  const isScript = (path: string): boolean => SCRIPT.test(path) || ((snapshot.modeOf(path) ?? 0) & 0o111) !== 0;
  return unique(text.match(PATH_IN_TEXT) ?? []).flatMap((written) => {
    const places = [written, written.replace(/^[^/]*\//, '')].flatMap((name) =>
      ['', folder].flatMap((from) => joinPath(from, name) ?? []),
    );
    const pattern = /\*.*\.(?:ba|z)?sh$/.test(written)
      ? new RegExp(`^${nameOf(written).split('*').map(literal).join('.*')}$`)
      : undefined;
    const files = pattern
      ? places.flatMap((place) => snapshot.paths.children(parentOf(place)).filter((path) => pattern.test(nameOf(path))))
      : places;
    return files.filter((path) => locate(snapshot, path)?.kind === 'file' && isScript(path));
  });
}

/** Trust ends when the line changes, or a script or task that it leads to. */
export async function commandTool(files: Files, line: string): Promise<ProjectTool> {
  const reader = new Reader(files);
  const scripts = new Set<string>();
  const tasks = new Map<string, unknown>();
  const add = (path: string | undefined): void => {
    if (path !== undefined && locate(files.snapshot, path)?.kind === 'file') scripts.add(path);
  };

  async function follow(command: string, folders: string[]): Promise<void> {
    for (const path of scriptsIn(files, command, '')) add(path);
    for (const launch of launchesOfLine(command, folders)) {
      const words = launch.words.map(({ value }) => value);
      const [program = ''] = words;
      const named = [
        launch.script,
        program,
        ...words.map((word) => word.replace(/^--?[\w-]+=/, '')).filter((word) => OBEYED.test(word)),
      ];
      const module = words[words.indexOf('-m') + 1]?.replaceAll('.', '/');
      if (words.includes('-m')) named.push(`${module}.py`, `${module}/__main__.py`);
      if (program === 'node') named.push(...words.map((word) => `${word}.js`));
      for (const name of [...named, ...(Object.hasOwn(TASK_FILES, program) ? (TASK_FILES[program] ?? []) : [])])
        add(placeOf(launch, name));
      const manifest = PACKAGE_MANAGER.test(program) ? placeOf(launch, 'package.json') : undefined;
      for (const [task, text] of manifest ? entriesOf(valueAt(await reader.data(manifest), 'scripts')) : []) {
        const key = `${manifest} ${task}`;
        if (tasks.has(key) || !words.some((word) => [word, `pre${word}`, `post${word}`].includes(task))) continue;
        tasks.set(key, text);
        if (typeof text === 'string') await follow(text, launch.folders);
      }
    }
  }

  await follow(line, []);
  // The loop also visits what it adds.
  for (const path of scripts) {
    const text = (await reader.text(path))?.text ?? '';
    if (/\.(?:ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(text)) await follow(text, []);
    for (const named of scriptsIn(files, text, parentOf(path))) add(named);
  }
  return {
    program: 'sh',
    folder: '',
    reads: [line],
    line,
    scripts: await withNamedScripts(files, [...scripts]),
    settings: JSON.stringify([...tasks]),
  };
}
