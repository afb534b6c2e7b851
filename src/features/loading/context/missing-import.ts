import { fateOf } from '../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../core/check.ts';
import { sole, unique } from '../../../core/collections.ts';
import type { Evidence, Observation, Severity } from '../../../core/finding.ts';
import {
  extensionOf,
  foldersUpFrom,
  HOME,
  isInside,
  joinPath,
  nameOf,
  parentOf,
  relativePath,
} from '../../../core/paths.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { CUE_MEANINGS, type Cue, cuesAround } from '../../../documents/cues.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { neverEvidence } from '../../../documents/evidence.ts';
import { essenceOf, isCommonName, isPlaceholder, isTypo } from '../../../documents/names.ts';
import { isForeign } from '../../../documents/provenance.ts';
import type { Host } from '../../../formats/hosts/hosts.ts';
import type { Import } from '../../../formats/markdown/imports.ts';
import { type Importer, standsAlone } from './import-graph.ts';

interface Diagnosis {
  severity: Severity;
  /** Completes "the import loads nothing: …". */
  reason: string;
  evidence: Evidence[];
  /** What it should name. */
  meant?: string | undefined;
  isSure?: boolean;
  /** `meant` rests on a similar name, so it is no fix. */
  isGuess?: boolean;
}

/** For an import that finds nothing at `wanted`. Undefined when the word is no import, or its file is a local one. */
export async function judgeMissingImport(
  context: CheckContext,
  host: Host,
  importer: Importer,
  word: Import,
  wanted: string,
): Promise<Observation | undefined> {
  const { file } = importer.markdown;
  const isFolder = word.path.endsWith('/');
  if (!/[./]|^[A-Z]{4,}$/.test(word.path) && !standsAlone(importer, word)) return undefined;
  // A link that leads nowhere has its own finding.
  if (context.snapshot.entry(wanted) || /(?:^|\/)node_modules\/|\.local\.md$/.test(wanted)) return undefined;
  if (host.id === 'cursor' && context.snapshot.paths.endingWith(word.path.replace(/^\.\/|\/$/g, '')).length > 0)
    return undefined;
  const diagnosis =
    (await fromFacts(context, importer, word, wanted)) ?? (await fromShape(context, host, importer, word, wanted));
  if (!diagnosis || (!diagnosis.isSure && (await isIgnored(context.snapshot, wanted, isFolder)))) return undefined;
  if (!standsAlone(importer, word) && cuesAround(importer.markdown, word).includes('gone')) return undefined;

  const { severity, reason, evidence, meant, isGuess, isSure = false } = diagnosis;
  const suggestion = meant && rewritten(word, host.id === 'cursor' ? importer.home : parentOf(importer.path), meant);
  const fix =
    meant && suggestion && !isGuess && /^[\p{L}\p{M}\d_.+~/\\ -]+$/u.test(suggestion)
      ? textFix(
          file,
          [{ span: word, text: suggestion }],
          isSure && severity === 'error' && !file.text.includes(`@${suggestion}`),
          [
            { path: wanted, state: 'absent' },
            { path: meant, state: 'present' },
          ],
        )
      : undefined;
  return {
    severity,
    ...placeOf(file, word),
    message: `@${word.path} loads nothing: ${reason}`,
    evidence,
    suggestion,
    fix,
  };
}

function rewritten({ path: written }: Import, base: string, meant: string): string {
  const path = isInside(written, HOME) ? meant : relativePath(base, meant);
  const prefix = written.startsWith('./') && !path.startsWith('../') ? './' : '';
  return `${prefix}${path}${written.endsWith('/') ? '/' : ''}`.replaceAll(' ', '\\ ');
}

/** The file was there once, or it is there from a folder that the host does not start from. */
async function fromFacts(
  context: CheckContext,
  importer: Importer,
  word: Import,
  wanted: string,
): Promise<Diagnosis | undefined> {
  if (isInside(wanted, HOME)) return undefined;
  const isFile = !word.path.endsWith('/');
  const bases = unique([importer.home, '', ...importer.chain.map(parentOf), ...foldersUpFrom(parentOf(importer.path))]);
  const readings = unique(bases.flatMap((base) => joinPath(base, word.path) ?? [])).filter((path) => path !== wanted);
  const present = readings.filter((path) => locate(context.snapshot, path)?.kind === (isFile ? 'file' : 'folder'));
  const others = present.filter((path) => locate(context.snapshot, path)?.path !== importer.path);
  if (others[0] !== undefined) {
    // A folder or a source file is named for the agent to open, and the agent starts from the root.
    const isMention = !isFile || (!isMarkdown(word.path) && !standsAlone(importer, word));
    return {
      severity: !isFile ? 'info' : isMention ? 'warning' : 'error',
      reason: `it resolves to ${wanted}, which does not exist`,
      evidence: [
        { text: `imports start from the folder of the file that holds them, and the target is at ${others[0]}` },
      ],
      meant: others[0],
      isSure: others.length === 1,
    };
  }
  const { gone } = await context.history.past();
  const former = [wanted, ...readings].find((path) => (isFile ? gone.hasFile(path) : gone.hasFolder(path)));
  const fate = former === undefined ? undefined : await fateOf(context, former, { file: importer.path, as: word.path });
  if (!fate || present.length > 0) return undefined;
  const { successor, evidence } = fate;
  const reason = successor
    ? `${former} was ${successor.how === 'moved' ? 'moved to' : 'replaced by'} ${successor.path}`
    : `${former} no longer exists`;
  const meant = successor && context.snapshot.paths.hasFile(successor.path) === isFile ? successor.path : undefined;
  return { severity: 'error', reason, evidence, meant, isSure: successor?.verified === true };
}

/** `@scope/package`, `@user` and `@pytest.fixture` are tried too, but nobody expects them to load. */
async function fromShape(
  context: CheckContext,
  host: Host,
  importer: Importer,
  word: Import,
  wanted: string,
): Promise<Diagnosis | undefined> {
  const { paths } = context.snapshot;
  const extension = extensionOf(word.path);
  const isAlone = standsAlone(importer, word);
  const isPlaced = /^(?:\.{1,2}|~)\//.test(word.path) || (word.path.includes('/') && paths.hasFolder(parentOf(wanted)));
  const isDocument = isMarkdown(word.path) || extension === 'txt';
  if (!isDocument && !(isPlaced && extension !== '') && !(isAlone && /^\.\.?\/|\.(?:json|ya?ml|toml)$/.test(word.path)))
    return undefined;

  const siblings = paths.children(parentOf(wanted)).filter((path) => paths.hasFile(path) && path !== importer.path);
  const alike = siblings.filter(
    (path) => essenceOf(path, false) === essenceOf(wanted, false) || isTypo(nameOf(path), nameOf(wanted)),
  );
  const named = isCommonName(wanted)
    ? []
    : paths.named(nameOf(wanted)).filter((path) => paths.hasFile(path) && !isForeign(path));
  const meant = isInside(wanted, HOME) ? undefined : (sole(alike) ?? sole(named));
  const isPersonal = isInside(wanted, HOME) && !isInside(importer.path, HOME);
  const excuses: Cue[] = meant ? ['optional', 'elsewhere', 'example'] : ['optional', 'made', 'elsewhere', 'example'];
  const cue = cuesAround(importer.markdown, word).find((one) => excuses.includes(one));
  const doubt = isPersonal
    ? 'each user may have such a file or not'
    : isAlone
      ? undefined
      : isPlaceholder(word.path) && !meant
        ? 'it reads like a placeholder'
        : cue && CUE_MEANINGS[cue];
  const isProven = host.id !== 'cursor' && (isAlone || (isDocument && (isPlaced || !word.path.includes('/'))));
  return {
    severity: doubt ? 'info' : isProven ? 'error' : 'warning',
    reason: wanted === word.path ? 'there is no such file' : `it resolves to ${wanted}, which does not exist`,
    evidence: [
      ...(isInside(wanted, HOME) ? [] : [await neverEvidence(context.history)]),
      ...(doubt ? [{ text: `not certain: ${doubt}` }] : []),
    ],
    meant,
    isGuess: true,
  };
}
