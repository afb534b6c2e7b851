import type { CheckContext, Problem } from '../../core/check.ts';
import type { Observation } from '../../core/finding.ts';
import type { Change, Past } from '../../core/history.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf, joinPath, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { type Span, TextFile } from '../../core/text/text-file.ts';
import { discover } from '../../documents/discover.ts';
import { type Document, isMarkdown } from '../../documents/document.ts';
import { placeOf, textFix } from '../../documents/edit.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { clearBest, wordOverlap } from '../../documents/names.ts';
import { Reader } from '../../documents/reader.ts';
import { decodeUrl, referencesOf } from '../../documents/references/extract.ts';
import { isPlaceholder } from '../../documents/wording.ts';
import { type Anchors, anchorsOf } from '../../formats/markdown/anchors.ts';
import { type Markdown, parseMarkdown } from '../../formats/markdown/markdown.ts';
import { heirOf } from '../anchors/heir.ts';

const MOST_VERSIONS = 40;
/** GitHub makes these itself. */
const BUILT_IN = /^(?:top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?-.*|:~:.*|\/.*)$/i;

/** Links whose file exists and has no such heading. */
export async function staleAnchors(
  context: CheckContext,
): Promise<{ observations: Observation[]; problems: Problem[] }> {
  const reader = new Reader(context);
  const pending = (await discover(context)).documents.flatMap((document) =>
    referencesOf(document.markdown).map(async ({ anchor, path }) => {
      const targetPath = anchor && targetOf(context, document, path);
      const target = targetPath ? await reader.parse(targetPath, parseMarkdown) : undefined;
      return anchor && target ? judgeAnchor(context, document, anchor, target) : undefined;
    }),
  );
  const observations = (await Promise.all(pending)).filter((observation) => observation !== undefined);
  return { observations, problems: reader.problems };
}

function targetOf(
  { snapshot }: CheckContext,
  { path, names, homes, standing }: Document,
  written: string,
): string | undefined {
  if (standing.is === 'portable' && written !== '') return undefined;
  if (written === '') return path;
  // MDX pages get headings from their components.
  if (!isMarkdown(written) || extensionOf(written) === 'mdx') return undefined;
  const bases = written.startsWith('/') ? [''] : [...names.map(parentOf), ...homes, ''];
  return bases
    .map((base) => joinPath(base, written))
    .find((target) => target !== undefined && locate(snapshot, target));
}

/** Site generators differ from GitHub in punctuation, and a reader finds the heading all the same. */
function letters(anchor: string): string {
  return anchor.replace(/^user-content-|[^\p{L}\d]/gu, '');
}

const lettersIn = memo(({ all }: Anchors) => new Set([...all].map(letters)));

function has(anchors: Anchors, anchor: string): boolean {
  return anchors.all.has(anchor) || lettersIn(anchors).has(letters(anchor));
}

const hasIncludes = memo(({ file }: Markdown) => /^[ \t]*(?:--8<--|\{%-? *include|:::|```\{include)/m.test(file.text));

async function judgeAnchor(
  context: CheckContext,
  document: Document,
  span: Span,
  target: Markdown,
): Promise<Observation | undefined> {
  const { file } = document.markdown;
  const anchor = decodeUrl(file.slice(span)).toLowerCase();
  const anchors = anchorsOf(target);
  if (BUILT_IN.test(anchor) || /[{}<>$]/.test(anchor) || has(anchors, anchor)) return undefined;

  const loss = await findLoss(await context.history.past(), target, anchor);
  if (
    !loss &&
    (hasIncludes(target) || isPlaceholder(anchor) || document.kind === 'reading' || document.standing.is === 'portable')
  )
    return undefined;
  const renamed = loss?.heir;
  const answer = renamed ?? clearBest(anchors.headings, (other) => wordOverlap(other, anchor), 0.6);
  const where = target.file.path === file.path ? 'this file' : target.file.path;
  const premises = [{ path: target.file.path, state: 'content' as const }];
  return {
    severity: loss ? 'error' : 'warning',
    ...placeOf(file, { start: span.start - 1, end: span.end }),
    message: `${where} has no heading #${file.slice(span)}${answer ? `; ${renamed ? `it is now #${answer}` : `did you mean #${answer}?`}` : ''}`,
    evidence: [
      loss
        ? changeEvidence(renamed ? 'renamed' : 'removed', loss.change)
        : { text: 'no heading or id there gives this anchor' },
    ],
    suggestion: answer && `#${answer}`,
    fix: answer
      ? textFix(file, [{ span, text: answer }], renamed !== undefined && wordOverlap(renamed, anchor) >= 0.5, premises)
      : undefined,
  };
}

/** The change that took a heading away, and the present heading of its section. */
async function findLoss(
  past: Past,
  target: Markdown,
  anchor: string,
): Promise<{ change: Change; heir: string | undefined } | undefined> {
  const changes = [past.uncommitted, ...past.changesTo(target.file.path).slice(0, MOST_VERSIONS)];
  const versions = await Promise.all(changes.map((change) => change.readBefore(target.file.path)));
  let after = target;
  for (const [at, change] of changes.entries()) {
    const bytes = versions[at];
    const before = bytes && markdownIn(bytes);
    if (!before) continue;
    if (has(anchorsOf(before), anchor)) return { change, heir: heirOf(anchor, before, after, target) };
    after = before;
  }
  return undefined;
}

const markdownIn = memo((bytes: Uint8Array): Markdown | undefined => {
  try {
    return parseMarkdown(new TextFile('', bytes));
  } catch {
    // An old version that cannot be read proves nothing.
    return undefined;
  }
});
