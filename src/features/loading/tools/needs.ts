import type { CheckContext, Problem } from '../../../core/check.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import { placeText } from '../../../formats/data-places.ts';
import { fieldIn, valueIn } from '../../../formats/harness-md/fields.ts';
import type { Harness } from '../../../formats/harness-md/harness.ts';
import { commandIn } from '../../../formats/harness-md/tool.ts';
import { unwrap } from '../../../formats/programs.ts';
import { hookFilesOf, launchesOfHandler } from '../hooks/hook-files.ts';
import { type Launch, launchesOfLine } from '../launch/launches.ts';

/** A command that a hook or a constraint relies on. */
export interface Need {
  /** Starts a message, as in "the Stop hook". */
  who: string;
  launch: Launch;
  /** The program that is looked up on PATH, if there is one. */
  program: string | undefined;
  isConstraint: boolean;
  file: TextFile;
  place(text: string): Promise<Span>;
}

/** Shell built-ins, and what any machine with a shell and git has. */
const EVERYWHERE = new Set(
  `. : [ alias awk basename bash break cat chmod cmd cmp comm command continue cp cut date declare diff dirname du echo
  env eval exec exit export expr false file find git grep head hash id kill ln local ls mkdir mktemp mv od printenv printf
  ps pwd read readlink realpath return rm rmdir sed seq set sh shift sleep sort source stat tail tar tee test touch tr trap
  true type umask uname uniq unset wait wc which xargs`.split(/\s+/),
);
/** These fetch the program that they are told to run. */
const FETCHES = /^(?:npx|bunx|dlx)$/;

export async function needsOf(context: CheckContext): Promise<{ needs: Need[]; files: string[]; problems: Problem[] }> {
  const reader = new Reader(context);
  const [{ hookFiles, problems }, harness] = await Promise.all([hookFilesOf(context), harnessOf(context, reader)]);
  const ofHooks = hookFiles.flatMap(({ file, groups }) =>
    groups.flatMap(({ event, handlers }) =>
      handlers.flatMap((handler) =>
        launchesOfHandler(handler).map((launch): Need => {
          const place = (text: string): Promise<Span> => placeText(file, handler.keys, text);
          return { who: `the ${event} hook`, launch, program: programOf(launch), isConstraint: false, file, place };
        }),
      ),
    ),
  );
  const ofConstraints = harness ? constraintNeeds(harness) : [];
  return {
    needs: [...ofHooks, ...ofConstraints].filter(({ launch }) => !launch.isGuarded),
    files: [...hookFiles.map(({ file }) => file.path), ...(harness ? [harness.file.path] : [])],
    problems: [...problems, ...reader.problems],
  };
}

/** The program that has to be on PATH, unless any machine has it. */
export function programOf({ words }: Launch): string | undefined {
  const inner = unwrap(words)[0];
  const fetcher = words.find((word, at) => FETCHES.test(word.value) && inner && at < words.indexOf(inner));
  const name = (fetcher ? words[0] : inner)?.value;
  return name !== undefined && /^[a-z][a-z\d_.+-]*$/.test(name) && !EVERYWHERE.has(name) ? name : undefined;
}

function constraintNeeds({ file, items }: Harness): Need[] {
  return items.flatMap(({ kind, name, fields, isLive }) => {
    const tool = fieldIn(fields, 'tool');
    if (!isLive || !tool || !/^\W*deterministic/i.test(valueIn(fields, 'enforcement'))) return [];
    const place = async (text: string): Promise<Span> => {
      const start = file.text.indexOf(text, tool.start);
      return start !== -1 && start < tool.end
        ? { start, end: start + text.length }
        : { start: tool.start, end: tool.start };
    };
    const who = `the ${kind} "${name}"`;
    const command = commandIn(tool.value);
    return (command?.isCertain ? launchesOfLine(command.line, []) : []).map((launch) => ({
      who,
      launch,
      program: programOf(launch),
      isConstraint: true,
      file,
      place,
    }));
  });
}
