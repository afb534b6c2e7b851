// The other files that a script cannot do without.

import { scriptOf } from '../programs.ts';
import { commandsIn } from '../shell.ts';
import type { Language } from './script-text.ts';

export interface Load {
  /** The text that names it, and its offset. */
  written: string;
  start: number;
  /** From the script's own folder, or starting with a variable of the host. The first is the usual one. */
  paths: string[];
  verb: 'imports' | 'sources' | 'runs';
  /** It may as well be an installed package. */
  mayBePackage?: boolean;
  /** The names that it takes from that file. */
  names?: string[];
}

const ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.json', '.tsx', '.node', '/index.js', '/index.ts', '/package.json'];
/** Only statements in the first column: an indented one may stand in a `try`. */
const JS_IMPORT =
  /^(?:(?:import|export)\s(?!type\b)[^;'"`()=]{0,2000}?\bfrom\s*|import\s*|(?:(?:const|let|var)\s[^;'"`()=]{0,2000}=\s*)?require\(\s*)(['"])(\.\.?\/[^'"\n]*)\1/gm;
const PYTHON_IMPORT = /^(?:from|import) +(\.*[A-Za-z_][\w.]*)(?= +import +(\([^()]*\)|.*)|)/gm;
/** The most usual of Python's own modules. They are no files of the project, so history need not be asked. */
const OF_PYTHON =
  /^(?:__future__|argparse|collections|contextlib|dataclasses|datetime|enum|fnmatch|functools|hashlib|json|logging|os|pathlib|re|shlex|shutil|subprocess|sys|tempfile|time|traceback|typing|urllib)(?:\.|$)/;
/** The usual ways in which a shell script names its own folder. */
const OWN_FOLDER = String.raw`(?:\$\(dirname (?:-- )?"?\$(?:0|\{0\}|BASH_SOURCE|\{BASH_SOURCE(?:\[0\])?(?::-\$0)?\})"?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\})`;
const OWN_FOLDER_VARIABLE = new RegExp(
  String.raw`^(?:readonly |export )?(\w+)="?(?:${OWN_FOLDER}|\$\( ?(?:CDPATH=\S* )?cd (?:-P |-- )*"?${OWN_FOLDER}"?(?: *[&2]?> ?\S+)* *(?:&&|;) *pwd(?: -P)? ?\))"?[ \t]*$`,
  'gm',
);

/** `code` is without comments. */
export function loadsIn(code: string, language: Language | undefined): Load[] {
  if (language === 'shell') return shellLoads(code);
  if (language === 'python') {
    return [...code.matchAll(PYTHON_IMPORT)].flatMap(({ 0: whole, 1: written = '', 2: list = '', index }): Load[] => {
      const path = written.replace(/^\.+/, '').replaceAll('.', '/');
      const [start, paths] = [index + whole.length - written.length, [`${path}.py`, `${path}/__init__.py`, path]];
      return OF_PYTHON.test(written)
        ? []
        : [{ written, start, paths, verb: 'imports', mayBePackage: true, names: namesIn(list) }];
    });
  }
  if (language !== 'javascript') return [];
  // A template may hold the source of another file.
  const outer = code.replace(/`(?:\\[\s\S]|[^`\\])*`/g, (template) => ' '.repeat(template.length));
  return [...outer.matchAll(JS_IMPORT)].map(({ 0: whole, 2: written = '', index }) => ({
    written,
    start: index + whole.length - written.length - 1,
    paths: [...ENDINGS.map((ending) => written + ending), written.replace(/\.([cm]?)js$/, '.$1ts')],
    verb: 'imports',
    names: namesIn(/\{(.*)\}/s.exec(whole)?.[1] ?? ''),
  }));
}

/** The `a` and `b` of `(a, b as c)`. A type is gone by the time that the code runs. */
function namesIn(list: string): string[] {
  return list.split(',').flatMap((item) => /^[\s(]*(?!type\b|default\b)(\w+)/.exec(item)?.[1] ?? []);
}

function shellLoads(code: string): Load[] {
  const variables = [...code.matchAll(OWN_FOLDER_VARIABLE)]
    .map(([, name]) => name)
    .filter((name) => code.split(new RegExp(String.raw`\b${name}=`)).length === 2)
    .map((name) => String.raw`|\$${name}\b|\$\{${name}\}`);
  // Parsing is the slow part, and finds nothing in a script that names no folder of its own.
  if (!/dirname|%\/\*|CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)/.test(code)) return [];
  const ownFolder = new RegExp(`^(?:${OWN_FOLDER}${variables.join('')})/`);
  return commandsIn(code).flatMap(({ words, guarded, outputs }) => {
    // Whoever hides the complaint expects that the file may be missing.
    const word = guarded || outputs.some(({ value }) => value === '/dev/null') ? undefined : scriptOf(words);
    const written = word?.value.replace(ownFolder, '').replace(/^\$\{?CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\}?\//, '');
    if (!word || written === undefined || written === word.value || /[$`*]/.test(written)) return [];
    // A script that names the file twice may have tested for it.
    if (code.split(written).length > 2 && /\[|\btest\b/.test(code.slice(0, word.start))) return [];
    const verb = /^(?:source|\.)$/.test(words[0]?.value ?? '') ? 'sources' : 'runs';
    const path = ownFolder.test(word.value) ? written : word.value;
    return { written, start: code.lastIndexOf(written, word.end), paths: [path], verb };
  });
}
