import type { CheckContext } from '../../../../core/check.ts';
import { lazy, memo } from '../../../../core/memo.ts';
import { isInside, nameOf, parentOf } from '../../../../core/paths.ts';
import type { TextFile } from '../../../../core/text/text-file.ts';
import { subjectOf, unlessKnownClean } from '../../../../documents/known-clean.ts';
import { type Load, loadsIn } from '../../../../formats/source/script-loads.ts';
import { type Language, languageOf, withoutComments } from '../../../../formats/source/script-text.ts';

/** A script, or the command line in the settings. */
export interface Code {
  /** Undefined for the command line. */
  file: TextFile | undefined;
  language: Language | undefined;
  /** Without comments, at the file's own offsets. */
  text: string;
}

export type Script = Code & { file: TextFile };

/** A bundle holds its libraries' code too, and nobody edits it. */
const MOST_CHARACTERS = 200_000;
const LONGEST_LINE = 5000;
const FILE_NAME = /(?<![\w.-])[\w.-]{1,100}\.(?:(?:ba|z)?sh|py|[cm]?[jt]s)\b/g;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) [\w., ]+/gm;
const JS_MODULE = /(?<=['"]\.[./\w-]*\/)[\w-]+(?=['"])/g;
const MODULE_ENDINGS: Record<Language, string[]> = { shell: [], python: ['.py'], javascript: ['.js', '.ts'] };

export const scriptIn = memo((file: TextFile): Script => {
  const isBundle =
    file.text.length > MOST_CHARACTERS || file.text.split('\n').some(({ length }) => length > LONGEST_LINE);
  const language = isBundle ? undefined : languageOf(file.path, file.text);
  // Not needed of a script that an earlier run has judged.
  const text = lazy(() => (language ? withoutComments(file.text, language) : ''));
  return {
    file,
    language,
    get text() {
      return text();
    },
  };
});

export const loadsOf = memo((context: CheckContext) =>
  memo((script: Script): Load[] =>
    unlessKnownClean(context, 'loads', [script], () => loadsIn(script.text, script.language)),
  ),
);

/** Files near a script whose names stand in it, for the paths that it puts together as it runs. */
export const namedBy = memo((context: CheckContext) => memo((script: Script) => findNamed(context, script)));

function findNamed({ snapshot, byContent }: CheckContext, script: Script): string[] {
  const { file, language } = script;
  const [files = [], modules = []] = byContent
    .recall(subjectOf('names in a script', [script]), () => namesIn(script))
    .map((places) => places.map(([start, end]) => file.text.slice(start, end)));
  const endings = language ? MODULE_ENDINGS[language] : [];
  const names = new Set([...files, ...modules.flatMap((name) => endings.map((ending) => name + ending))]);
  const near = parentOf(parentOf(file.path));
  return [...names].flatMap((name) => {
    const paths = name === nameOf(file.path) ? [] : snapshot.paths.named(name);
    return paths.length === 1 ? paths : paths.filter((path) => isInside(path, near)).slice(0, 3);
  });
}

type Offsets = [start: number, end: number];

function namesIn({ text, language }: Script): [files: Offsets[], modules: Offsets[]] {
  const all = (pattern: RegExp, part = text, from = 0): Offsets[] =>
    [...part.matchAll(pattern)].map(({ 0: { length }, index }) => [from + index, from + index + length]);
  const modules =
    language === 'python'
      ? all(PYTHON_IMPORT).flatMap(([start, end]) => all(/\w+/g, text.slice(start, end), start))
      : language === 'javascript'
        ? all(JS_MODULE)
        : [];
  return [all(FILE_NAME), modules];
}
