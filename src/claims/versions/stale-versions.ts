import type { CheckContext } from '../../core/check.ts';
import { groupBy } from '../../core/collections.ts';
import type { Observation, Severity } from '../../core/finding.ts';
import type { Change } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { childOf, foldersUpFrom, parentOf } from '../../core/paths.ts';
import { decode } from '../../core/text/encoding.ts';
import { literal } from '../../core/text/pattern.ts';
import { discover } from '../../documents/discover.ts';
import { isCopyable } from '../../documents/document.ts';
import { placeOf, textFix } from '../../documents/edit.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { isForeign, templateAround } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import { LOCK_FILES, lockedVersions, readDeclared, VERSION_FILES } from '../../formats/manifests/declared-versions.ts';
import { parseRanges, type Version } from '../../formats/manifests/ranges.ts';
import { agrees, judgesOf, type Source } from './contradiction.ts';
import { type Statement, statementsOf } from './statements.ts';

const ALIASES = new Map(
  Object.entries({
    golang: 'go',
    tailwind: 'tailwindcss',
    angular: '@angular/core',
    nestjs: '@nestjs/core',
    playwright: '@playwright/test',
    sveltekit: '@sveltejs/kit',
    mui: '@mui/material',
  }),
);
const MOST_VERSIONS = 60;

export async function staleVersions(
  context: CheckContext,
): Promise<{ observations: Observation[]; references: number }> {
  const documents = (await discover(context)).documents.filter(({ standing }) => standing.is === 'own');
  const sources =
    documents.length > 0 ? groupBy(await sourcesOf(context), ({ name }) => name) : new Map<string, Source[]>();
  if (sources.size === 0) return { observations: [], references: 0 };
  const resolve = memoByName((label) => {
    const name = label.toLowerCase();
    const spellings = [
      name,
      name.replace(/\.?js$/, ''),
      name.replace(' ', '-'),
      name.replace(' ', ''),
      ALIASES.get(name) ?? '',
    ];
    return spellings.find((spelling) => sources.has(spelling));
  });
  const statements = documents.flatMap((document) => statementsOf(document, resolve));
  const byBlock = groupBy(statements, ({ block }) => block);
  // Two versions of one thing in one breath are a comparison.
  const isCompared = ({ block, name, version }: Statement): boolean =>
    byBlock.get(block)?.some((other) => other.name === name && other.version[0] !== version[0]) === true;
  const found = await Promise.all(
    statements
      .filter((one) => !isCompared(one))
      .map((statement) =>
        judge(context, statement, sources.get(statement.name) ?? [], byBlock.get(statement.block) ?? []),
      ),
  );
  return { observations: found.filter((one) => one !== undefined), references: statements.length };
}

async function sourcesOf(context: CheckContext): Promise<Source[]> {
  const paths = VERSION_FILES.flatMap((name) => context.snapshot.paths.named(name))
    .filter((path) => !isForeign(path) && !templateAround(path))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  const files = await Promise.all(paths.map((path) => new Reader(context).text(path)));
  return files.flatMap((file) =>
    file ? readDeclared(file.path, file.text).map((declared) => ({ ...declared, path: file.path })) : [],
  );
}

async function judge(
  context: CheckContext,
  statement: Statement,
  all: Source[],
  neighbours: Statement[],
): Promise<Observation | undefined> {
  const { document, label, version, isMinimum } = statement;
  const judges = judgesOf(statement, all);
  const source = judges.some((one) => agrees(statement, one))
    ? await lockedAgainst(context, statement, judges)
    : judges[0];
  const floor = source?.ranges[0]?.floor;
  if (!source || !floor) return undefined;

  const { file } = document.markdown;
  const change = await findBump(context, statement, source);
  const suggestion = floor.slice(0, isMinimum ? Math.max(version.length, floor[1] ? 2 : 1) : version.length).join('.');
  const repeat = repeatOf(statement, neighbours);
  const verb =
    source.role === 'minimum' ? 'needs' : LOCK_FILES.some((name) => source.path.endsWith(name)) ? 'locks' : 'has';
  return {
    severity: severityOf(statement, source, floor, change !== undefined),
    ...placeOf(file, statement),
    message: `this says ${label} ${file.slice(statement)}${isMinimum ? ' or later' : ''}, but ${source.path} ${verb} ${source.written}`,
    evidence: [
      ...(change ? [changeEvidence('changed', change)] : []),
      { text: `write ${suggestion}, or point to ${source.path} instead of repeating it` },
      ...(repeat ? [{ text: `${repeat} on the same line has to change with it` }] : []),
    ],
    suggestion,
    fix: repeat
      ? undefined
      : textFix(file, [{ span: statement, text: suggestion }], false, [{ path: source.path, state: 'content' }]),
  };
}

/** Another word of its line with the same version, such as an image's tag. A fix of the statement alone would hide that. */
function repeatOf(statement: Statement, neighbours: Statement[]): string | undefined {
  const { file } = statement.document.markdown;
  const line = file.lineAround(statement.start);
  const pattern = new RegExp(String.raw`(?<![\d.])${literal(file.slice(statement))}(?!\d)`, 'g');
  const text = file.slice(line);
  const found = [...text.matchAll(pattern)].find(
    ({ index }) => !neighbours.some(({ start }) => start === line.start + index),
  );
  return (
    found &&
    `${/[\w:@/.-]{0,60}$/.exec(text.slice(0, found.index))?.[0]}${/^[\w.-]*\w/.exec(text.slice(found.index))?.[0]}`
  );
}

function severityOf(
  { document, name, version, isMinimum, start }: Statement,
  { role }: Source,
  floor: Version,
  wasRight: boolean,
): Severity {
  const differsAt = version.findIndex((number, at) => number !== floor[at]);
  // Python, Go and Rust count their releases in the second number, as does anything at 0.
  const releaseAt = Number(/^(?:python|go|rust|ruby)$/.test(name) || version[0] === 0);
  // The minimum in a skill or a general rule is as often that of what it teaches.
  if (differsAt > 1 || (isMinimum && (document.kind === 'skill' || (document.kind === 'rule' && !wasRight))))
    return 'info';
  // "SQLAlchemy 2.0" names a generation and its style.
  if (role === 'dependency' && differsAt === 1 && releaseAt === 0 && version.length === 2 && version[1] === 0)
    return 'info';
  if (wasRight) return differsAt <= releaseAt && (role !== 'pin' || isMinimum) ? 'error' : 'warning';
  // A number far above the package's is that of a standard or an API with the same name: "UUID v5".
  const [stated = 0, actual = 0] = [version[0], floor[0]];
  const isOtherThing = role === 'dependency' && stated > actual && (actual < 2 || stated > actual + 1);
  // "The Python v1" is a generation of the project, since nobody names such a language's release so.
  const isGeneration = releaseAt === 1 && version.length === 1 && document.markdown.file.text[start - 1] === 'v';
  return isOtherThing || isGeneration || isCopyable(document) ? 'info' : 'warning';
}

/** A range with no upper bound allows any later release, so the lock file decides. */
async function lockedAgainst(
  context: CheckContext,
  statement: Statement,
  sources: Source[],
): Promise<Source | undefined> {
  const [source] = sources;
  const isOpen = sources.every(
    ({ role, ranges }) => role === 'dependency' && ranges.every(({ fixed, ceiling }) => fixed === 0 && !ceiling),
  );
  if (!source || statement.isMinimum || !isOpen) return undefined;
  const locks = foldersUpFrom(parentOf(source.path)).flatMap((folder) =>
    LOCK_FILES.map((name) => childOf(folder, name)),
  );
  const lock = (await Promise.all(locks.map((path) => new Reader(context).text(path)))).find(
    (file) => file && lockedVersions(file.text, source.name).length > 0,
  );
  const versions = lock ? lockedVersions(lock.text, source.name) : [];
  const ranges = versions.flatMap((version) => parseRanges(version, '='));
  const isMet = ranges.some(({ floor }) => floor[0] === statement.version[0]);
  return lock && !isMet ? { ...source, path: lock.path, written: versions.join(', '), ranges } : undefined;
}

const declaredIn = memo((bytes: Uint8Array) =>
  memoByName((path) => readDeclared(path, decode(bytes)?.text.replaceAll('\r', '') ?? '')),
);

/** The last change before which the manifest agreed with the statement. */
async function findBump(
  context: CheckContext,
  statement: Statement,
  { path, name, role }: Source,
): Promise<Change | undefined> {
  if (LOCK_FILES.some((lock) => path.endsWith(lock))) return undefined;
  const past = await context.history.past();
  const all = [past.uncommitted, ...past.changesTo(path)];
  const agreedBefore = async (change: Change): Promise<boolean> => {
    const bytes = await change.readBefore(path);
    return (
      bytes !== undefined &&
      declaredIn(bytes)(path).some((old) => old.name === name && old.role === role && agrees(statement, old))
    );
  };
  // In a long history, samples find the stretch that holds the change.
  const step = Math.ceil(all.length / MOST_VERSIONS);
  const samples = all.filter((_, at) => at % step === 0);
  const hit = (await Promise.all(samples.map(agreedBefore))).indexOf(true);
  const stretch = hit === -1 ? [] : all.slice(Math.max((hit - 1) * step + 1, 0), hit * step + 1);
  return stretch[(await Promise.all(stretch.map(agreedBefore))).indexOf(true)];
}
