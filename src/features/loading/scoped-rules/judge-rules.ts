import { fateOf, lastRemovalOf } from '../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Evidence, Observation, Severity } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { childOf, isInside, parentOf, relativePath } from '../../../core/paths.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { PathIndex } from '../../../core/snapshot/path-index.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { listed } from '../../../core/text/phrases.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { changeEvidence, neverEvidence } from '../../../documents/evidence.ts';
import { filesMatching, matchesAnyFile, plainGlob, splitGlob } from '../../../formats/hosts/globs.ts';
import { type Scalar, textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { isGenerated } from '../../../formats/markdown/generated.ts';
import { readingsOfGlob, scopingGlobsOf } from './globs.ts';
import { judgeIgnoredRule } from './ignored-rules.ts';
import type { Rule } from './rules.ts';

const MOST_FORMER_FILES = 200;

interface Diagnosis {
  severity: Severity;
  evidence: Evidence[];
  meant?: string | undefined;
  isSure?: boolean;
  /** `meant` rests on a similar path and not on history, so it is no fix. */
  isGuess?: boolean;
}

export async function judgeRules(context: CheckContext, rules: Rule[]): Promise<Observation[]> {
  const found = (await Promise.all(rules.map((rule) => deadGlobsOf(context, rule)))).flat();
  const ignored = (await Promise.all(rules.map((rule) => judgeIgnoredRule(context, rule, rules)))).filter(
    (one) => one !== undefined,
  );
  // Two hosts may read one file through a link.
  const byPlace = new Map(
    [...withMirrorsFolded(withReadyMadeSetsAsInfo(found)), ...ignored].map((one) => [
      `${one.file}:${one.line}:${one.column}`,
      one,
    ]),
  );
  return [...byPlace.values()];
}

type Found = Observation & { isMirror: boolean; isWhole: boolean };

const FEWEST_IN_SET = 4;

/**
 * A folder with a rule for each language is a ready-made set, whose rules wait until the project uses that language.
 */
function withReadyMadeSetsAsInfo(found: Found[]): Found[] {
  const byType = found.filter(({ subject }) => /^(?:\*\*\/)?\*\.[\w{},]+$/.test(subject));
  const sets = [...groupBy(byType, ({ file }) => parentOf(file)).values()].filter(
    (same) => unique(same.filter(({ isWhole }) => isWhole).map(({ file }) => file)).length >= FEWEST_IN_SET,
  );
  const inSets = new Set(sets.flat().map(({ file }) => file));
  return found.map((one) => (inSets.has(one.file) && !one.suggestion ? { ...one, severity: 'info' } : one));
}

/** A generated copy is mended by mending its source. */
function withMirrorsFolded(found: Found[]): Observation[] {
  return found.map(({ isMirror, isWhole: _, ...one }) => {
    const others = found
      .filter((other) => other.subject === one.subject && other.isMirror !== isMirror)
      .map(({ file }) => file);
    if (others.length === 0) return one;
    const text = isMirror
      ? `this file is generated: mend ${listed(others)}`
      : `generated copies have it too: ${listed(others)}`;
    return { ...one, severity: isMirror ? 'info' : one.severity, evidence: [...one.evidence, { text }] };
  });
}

async function deadGlobsOf(context: CheckContext, rule: Rule): Promise<Found[]> {
  const globs = scopingGlobsOf(rule).filter(({ text }) => !/^(?:!|~|\.\.\/|\[\]$|(?:null|none|false)$)/i.test(text));
  const lives = await Promise.all(globs.map(({ text }) => isAlive(context, rule, text)));
  const isWhole = !lives.includes(true);
  const found = await Promise.all(
    globs.filter((_, at) => !lives[at]).map((glob) => describe(context, rule, glob, isWhole, globs)),
  );
  // A dead rule is one fault. Its other globs are worth a line only if they have a fix of their own.
  const main = found.find(({ severity }) => severity === 'error') ?? found[0];
  return found.map((one) => (isWhole && one !== main && !one.suggestion ? { ...one, severity: 'info' } : one));
}

async function matchesIn(paths: PathIndex, globs: string[], most: number): Promise<string[]> {
  for (const glob of globs) {
    const files = await filesMatching(paths, glob, most);
    if (files.length > 0) return files;
  }
  return [];
}

const inLowerCase = memo(({ files }: PathIndex) => new PathIndex(files.map((path) => path.toLowerCase())));

/** Git leaves the folders of moved files behind. */
function hasNoFiles(snapshot: Snapshot, path: string): boolean {
  return snapshot.entry(path)?.kind === 'folder' && snapshot.list(path).every((inner) => hasNoFiles(snapshot, inner));
}

async function isAlive({ snapshot }: CheckContext, rule: Rule, written: string): Promise<boolean> {
  const globs = readingsOfGlob(rule, written);
  for (const glob of globs) if (await matchesAnyFile(snapshot.paths, glob)) return true;
  const [glob = ''] = globs;
  // Claude Code matches in any letter case.
  if (
    rule.format.host === 'Claude Code' &&
    (await matchesIn(inLowerCase(snapshot.paths), [glob.toLowerCase()], 1)).length > 0
  )
    return true;
  const { base } = splitGlob(glob);
  const found = locate(snapshot, base);
  // Behind a link, in a submodule or among what git ignores, we cannot list the files.
  if (
    found &&
    (found.kind === 'unknown' || found.path !== base || (!snapshot.paths.has(base) && !hasNoFiles(snapshot, base)))
  )
    return true;
  const example = glob
    .replace(/\{([^{},]*)[^{}]*\}/g, '$1')
    .replace(/\*\*\//g, '')
    .replace(/\*+|\?/g, 'x');
  return !example.includes('..') && isIgnored(snapshot, example, false);
}

async function describe(
  context: CheckContext,
  rule: Rule,
  glob: Scalar,
  isWhole: boolean,
  all: Scalar[],
): Promise<Found> {
  const { file, format, frontMatter } = rule;
  const { severity, evidence, meant, isSure, isGuess } =
    (await fromHistory(context, rule, glob.text, isWhole, all)) ?? (await fromShape(context, rule, glob.text, isWhole));
  const isOnRequest = format.unscoped === 'on-request' && textOf(frontMatter, 'description') !== '';
  const effect = !isWhole
    ? "the rule's other globs still match"
    : isOnRequest
      ? 'no file brings the rule in'
      : 'the rule never loads';
  // Unquoted, a leading star would make the line invalid YAML.
  const fits =
    meant !== undefined &&
    !isGuess &&
    file.slice(glob) === glob.text &&
    /^[\w./*{},@+-]+$/.test(meant) &&
    (glob.quote !== '' || meant[0] !== '*' || glob.text[0] === '*');
  const premises =
    meant === undefined
      ? []
      : [{ path: childOf(rule.home, splitGlob(meant).base), state: 'present' as const }].filter(
          ({ path }) => path !== '' && !path.endsWith('/'),
        );
  return {
    severity,
    ...placeOf(file, glob),
    message: `${glob.text} matches no file${isWhole ? ', so' : ';'} ${effect}`,
    evidence,
    suggestion: meant,
    fix: fits ? textFix(file, [{ span: glob, text: meant }], isSure === true, premises) : undefined,
    isMirror: isGenerated(file, glob.start),
    isWhole,
  };
}

async function fromHistory(
  context: CheckContext,
  rule: Rule,
  written: string,
  isWhole: boolean,
  all: Scalar[],
): Promise<Diagnosis | undefined> {
  const { paths } = context.snapshot;
  const past = await context.history.past();
  const globs = readingsOfGlob(rule, written);
  const former = await matchesIn(past.gone, globs, MOST_FORMER_FILES);
  const removal = former.length > 0 ? await lastRemovalOf(past, former) : undefined;
  if (!removal) return undefined;
  const evidence = [changeEvidence('its last match was removed', removal)];
  const { base, rest } = splitGlob(globs[0] ?? '');
  const isPlaceGone = base !== rule.home && !paths.has(base);
  const successor = isPlaceGone
    ? (await fateOf(context, base, { file: rule.file.path, as: written }))?.successor
    : undefined;
  const heirs =
    successor && isInside(successor.path, rule.home) ? await filesMatching(paths, successor.path + rest, 1) : [];
  // Whoever worked on the rule since may keep it for files that are to come.
  const isEditedSince = past.changesTo(rule.file.path).some(({ age }) => age < removal.age);
  // A list such as `*.js, *.ts` is meant to hold whatever comes.
  if (!successor || heirs.length === 0)
    return { severity: isWhole && !isEditedSince ? 'error' : isWhole || isPlaceGone ? 'warning' : 'info', evidence };

  const where = { text: `${rest ? 'the files now live under' : 'it is now'} ${successor.path}${rest ? '/' : ''}` };
  const covering = await Promise.all(all.map(({ text }) => matchesIn(paths, readingsOfGlob(rule, text), Infinity)));
  if (covering.flat().includes(heirs[0] ?? ''))
    return { severity: 'warning', evidence: [...evidence, { text: `${where.text}, which another glob covers` }] };
  const meant = relativePath(rule.home, successor.path) + (written.endsWith('/') ? '/' : rest);
  return { severity: 'error', evidence: [...evidence, where], meant, isSure: successor.verified };
}

async function fromShape(context: CheckContext, rule: Rule, written: string, isWhole: boolean): Promise<Diagnosis> {
  const glob = plainGlob(written);
  if (/\[[^\]]*$/.test(glob)) return { severity: 'error', evidence: [{ text: 'its [ is never closed' }] };
  const deeper = glob.startsWith('**/')
    ? []
    : await filesMatching(context.snapshot.paths, childOf(rule.home, `**/${glob}`), 1);
  if (deeper.length === 0)
    return {
      severity: isWhole ? 'warning' : 'info',
      evidence: [await neverEvidence(context.history, 'no commit ever had a match')],
    };
  const evidence = [
    { text: `a glob starts at ${rule.home === '' ? 'the root' : `${rule.home}/`}, so it misses ${deeper[0]}` },
  ];
  return { severity: isWhole ? 'warning' : 'info', evidence, meant: `**/${glob}`, isGuess: true };
}
