import { nameOf } from '../../../core/paths.ts';
import { scriptOf, unwrap } from '../../../formats/programs.ts';
import { commandsIn, type SimpleCommand, type Word } from '../../../formats/shell.ts';

/** A program that a hook or a server starts. */
export interface Launch {
  words: Word[];
  /** The file that it runs, as written. */
  script: string | undefined;
  /** The script is the program itself, so it has to be executable. */
  isDirect: boolean;
  /** The folders that are entered before it, in order. */
  folders: string[];
  /** The command line allows for its absence. */
  isGuarded: boolean;
}

const SHELL = /^(?:ba|z|da)?sh$/;
const FOLDER_FLAG = /^--(?:directory|cwd)$/;
/** Package names and addresses have slashes and dots too. */
const NO_FILE = /^(?:@|[a-z]{2,}:|[\w-]+\.(?:com|org|io|dev|net)\/)|@[\w.^~-]+$|[*?]/;
const SCRIPT_TYPE = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|go|lua|R)$/;
const MOST_NESTED_SHELLS = 3;

export function launchesOfWords(values: string[], folders: string[], depth = 0): Launch[] {
  const words = values.map((value) => ({ value, start: 0, end: 0 }));
  return launchesOf({ words, outputs: [], guarded: false }, folders, depth);
}

export function launchesOfLine(line: string, start: string[], depth = 0): Launch[] {
  const launches: Launch[] = [];
  let folders = start;
  // `|| exit 2` does not tolerate a failure: it turns one into a block.
  const insists = /\|\|\s*exit\s+[1-9]/.test(line) && !/\[|\b(?:test|command|which|if)\b/.test(line);
  for (const command of commandsIn(line)) {
    const [program, target] = command.words;
    if (program?.value === 'cd' || program?.value === 'pushd') {
      folders = [...folders, target?.value ?? '~'];
      continue;
    }
    const before = line.slice(0, program?.start);
    const isTested = (name: string): boolean =>
      /\[|\b(?:test|command|which|type|hash)\b/.test(before) && before.includes(nameOf(name));
    for (const launch of launchesOf(command, folders, depth)) {
      const isGuarded =
        launch.isGuarded || (command.guarded && !insists) || isTested(launch.script ?? program?.value ?? '');
      launches.push({ ...launch, isGuarded });
    }
  }
  return launches;
}

function launchesOf({ words }: SimpleCommand, outer: string[], depth: number): Launch[] {
  const [program, flag, code] = unwrap(words);
  if (!program) return [];
  if (SHELL.test(nameOf(program.value)) && /^-l?c$/.test(flag?.value ?? '') && code) {
    return depth < MOST_NESTED_SHELLS ? launchesOfLine(code.value, outer, depth + 1) : [];
  }
  const at = words.findIndex(({ value }) => FOLDER_FLAG.test(value));
  const folder = at === -1 ? undefined : words[at + 1]?.value;
  const script = scriptOf(folder === undefined ? words : words.toSpliced(at, 2));
  const isFile =
    script &&
    !NO_FILE.test(script.value) &&
    (SCRIPT_TYPE.test(script.value) ||
      /^(?:[.~$/])|^[^/]+\/[^/]+\/|^(?:bin|scripts?|hooks|tools)\//.test(script.value));
  return [
    {
      words,
      script: isFile ? script.value : undefined,
      isDirect:
        script === program &&
        words
          .slice(0, words.indexOf(program))
          .every(({ value }) => /^(?:env|exec|nohup|timeout|\d+s?|\w+=.*)$/.test(value)),
      folders: folder === undefined ? outer : [...outer, folder],
      isGuarded: false,
    },
  ];
}
