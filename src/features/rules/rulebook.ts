import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckContext } from '../../core/check.ts';
import { UserError } from '../../core/errors.ts';
import { nearestWord } from '../../core/policy/spelling.ts';
import { TextFile } from '../../core/text/text-file.ts';
import { harnessOf } from '../../documents/harness.ts';
import { Reader } from '../../documents/reader.ts';
import { HARNESS_FILES, type Harness, readHarness } from '../../formats/harness-md/harness.ts';
import { plainName, type Rule, rulesIn, wordsOf } from '../../formats/harness-md/rules.ts';
import { newHarness } from '../../formats/harness-md/write-rules.ts';

export interface Rulebook {
  harness: Harness;
  rules: Rule[];
  /** The project has no file of rules, so these are the ones that `init` would write. */
  isImplied: boolean;
}

/** Throws for a file that cannot be read, so that it is not taken for absent. */
export async function ownHarness(context: CheckContext): Promise<Harness | undefined> {
  const reader = new Reader(context);
  const harness = await harnessOf(context, reader);
  const [problem] = reader.problems;
  if (problem) throw new UserError(problem.message, { code: 'unreadable-file', hint: problem.hint });
  const odd = harness ? undefined : HARNESS_FILES.find((path) => context.snapshot.entry(path));
  if (odd === undefined) return harness;
  throw new UserError(`${odd} is there, but is no text file of this project.`, {
    code: 'unreadable-file',
    hint: 'Replace it with the file itself, saved as UTF-8.',
  });
}

export async function rulebookOf(context: CheckContext): Promise<Rulebook> {
  const own = await ownHarness(context);
  if (own) return { harness: own, rules: rulesIn(own), isImplied: false };
  const { starterRules } = await import('./starter.ts');
  const { path, content } = newHarness('HARNESS.md', '', await starterRules(context));
  const harness = readHarness(new TextFile(path, content));
  return { harness, rules: rulesIn(harness), isImplied: true };
}

/** Someone who runs this in a subfolder that has its own file of rules means those, not the project's default rules. */
export function refuseStrayRules(root: string, cwd: string): void {
  const stray = HARNESS_FILES.map((path) => join(cwd, path)).find((path) => existsSync(path));
  if (stray === undefined) return;
  throw new UserError(`${stray} is not at the root of its repository, where rules are read. Nothing was run.`, {
    code: 'stray-rules',
    hint: `Move it to ${root}, or run the command there.`,
  });
}

/** By its name or its id, in any letter case and punctuation. Rules that share a name are all meant. */
export function findRules(rules: Rule[], typed: string): Rule[] {
  const words = wordsOf(typed);
  const tests: ((rule: Rule) => boolean)[] = [
    ({ id = '', name }) => [name, id, id + name].some((one) => one !== '' && wordsOf(one) === words),
    ({ name }) => plainName(name) === words,
  ];
  const named = tests.map((test) => rules.filter(test)).find(({ length }) => length > 0) ?? [];
  const enabled = named.filter(({ isEnabled }) => isEnabled);
  if (enabled.length > 0) return enabled;
  const nearest = nearestWord(
    typed,
    rules.map(({ name }) => name),
  );
  throw named[0]
    ? new UserError(`The rule "${named[0].name}" is disabled.`, {
        code: 'disabled-rule',
        hint: 'Take it out of its comment, or give it an enforcement.',
      })
    : new UserError(`There is no rule named "${typed}".`, {
        code: 'unknown-rule',
        hint: nearest
          ? `Did you mean "${nearest}"?`
          : '`harness-gc rules` lists them. Put a name of several words in quotes.',
      });
}
