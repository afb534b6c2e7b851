import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { HOME, nameOf, parentOf } from '../../../core/paths.ts';
import type { FoundAgentFile } from '../../../documents/agent-files.ts';
import { discover } from '../../../documents/discover.ts';
import { isHandedOut } from '../../../documents/handed-out.ts';
import { unlessKnownClean } from '../../../documents/known-clean.ts';
import { isShelved, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { PERSONAL_FILES } from '../../../formats/hosts/agent-files.ts';
import { importsOf } from '../../../formats/markdown/imports.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { compare, type Drift } from '../copies/drift.ts';
import { coverage } from '../copies/passages.ts';

export const driftedCopy: Check = {
  id: 'drifted-copy',
  category: 'harness',
  summary: 'Two instruction files were copies, and now say different things.',
  explanation: `Compares the files that play one part for different hosts, such as \`CLAUDE.md\` and \`AGENTS.md\`, passage by passage. Wrapping, emphasis, comments, front matter and the hosts' own names do not count.

- **warning**: the files once agreed. Or they still mostly do: most of each is in the other, and at least half of the passages are the same. The finding quotes the differences, and names the commit at which the files parted. Rules, skills and generated files are reported only if history shows that they once agreed.
- **info**: they never agreed, and share only some passages, or differ in most of them.

Links, identical copies, a file that imports the other, and a section about one host are fine. So are the copies of a skill that the project makes for others.

There is no fix: only a person knows which text is right.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await driftedCopies(context), 'no instruction files');
  },
};

async function driftedCopies(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const candidates = (await discover(context)).agentFiles.filter(
    ({ name, home, kind }) =>
      home !== HOME &&
      !templateAround(name) &&
      !isShelved(home) &&
      !isHandedOut(context.snapshot.paths, name) &&
      (kind === 'instructions' || /(?:^|\/)\./.test(name)),
  );
  const families = [...groupBy(candidates, familyOf)].filter(([family]) => family !== '').map(([, files]) => files);
  const found = await Promise.all(
    families.map(async (files) => {
      const paths = unique(files.map(({ path }) => path));
      const parsed = paths.length > 1 ? await Promise.all(paths.map((path) => reader.parse(path, parseMarkdown))) : [];
      return judgeFamily(
        context,
        parsed.filter((one) => one !== undefined),
        files[0]?.kind === 'instructions',
      );
    }),
  );
  return { observations: found.flat(), files: families.flat().map(({ path }) => path), problems: reader.problems };
}

/** Files that play one part for different hosts. */
function familyOf({ kind, name, home, isIgnored }: FoundAgentFile): string {
  if (isIgnored) return '';
  if (kind === 'instructions')
    return PERSONAL_FILES.includes(nameOf(name)) || /^harness\.md$/i.test(nameOf(name)) ? '' : `${kind} ${home}`;
  const inner = /(?:^|\/)\.[\w-]+\/\w+\/(.+?)(?:\.instructions|\.prompt|\.agent)?\.mdc?$/.exec(name)?.[1];
  return inner === undefined ? '' : `${kind} ${home} ${inner}`;
}

/** Each file is held against the one before it that it is most like, so three copies give two findings at most. */
async function judgeFamily(context: CheckContext, files: Markdown[], isInstructions: boolean): Promise<Observation[]> {
  const ordered = files.toSorted((a, b) => rank(a) - rank(b));
  const found = ordered.slice(1).map(async (copy, at) => {
    const earlier = ordered.slice(0, at + 1);
    const [drifted] = unlessKnownClean(context, `drift ${isInstructions}`, [...earlier, copy], () =>
      driftFrom(earlier, copy, isInstructions),
    );
    if (!drifted) return undefined;
    const { judgeDrift } = await import('../copies/judge-drift.ts');
    return judgeDrift(context, copy, drifted.source, drifted.drift, isInstructions);
  });
  return (await Promise.all(found)).filter((one) => one !== undefined);
}

/** Empty if the file is no copy of an earlier one, or still agrees with it. */
function driftFrom(earlier: Markdown[], copy: Markdown, isInstructions: boolean): { source: Markdown; drift: Drift }[] {
  if (earlier.some((other) => other.file.text === copy.file.text || imports(copy, other) || imports(other, copy)))
    return [];
  const [source] = earlier.toSorted((a, b) => coverage(copy, b) - coverage(copy, a));
  if (!source) return [];
  if (!isInstructions && (coverage(copy, source) < 0.5 || parentOf(copy.file.path) === parentOf(source.file.path)))
    return [];
  const drift = compare(copy, source);
  const isCopy = drift.isWholeCopy || (isInstructions && drift.same.length > 0);
  return isCopy && drift.differences.length > 0 ? [{ source, drift }] : [];
}

/** The likelier source first. */
function rank({ file: { path } }: Markdown): number {
  return [/(?:^|\/)(?:AGENTS\.md$|\.agents\/)/, /(?:^|\/)(?:CLAUDE\.md$|\.claude\/)/, /./].findIndex((pattern) =>
    pattern.test(path),
  );
}

function imports(markdown: Markdown, { file }: Markdown): boolean {
  return importsOf(markdown).some(({ path }) => nameOf(path) === nameOf(file.path));
}
