import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { extensionOf, joinPath, parentOf } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { decodeUrl } from '../../core/text/lenient.ts';
import { type Document, isMarkdown } from '../../documents/document.ts';
import { wordFinder } from '../../documents/like-names.ts';
import { clearBest, isPlaceholder, wordOverlap } from '../../documents/names.ts';
import { Reader } from '../../documents/reader.ts';
import { referencesOf } from '../../documents/references/extract.ts';
import { anchorsOf, hasAnchor } from '../../formats/markdown/anchors.ts';
import { type Markdown, parseMarkdown } from '../../formats/markdown/markdown.ts';
import { heirOf } from '../anchors/heir.ts';
import type { Claim, ClaimKind, Repair } from '../engine/claim.ts';

/** The `#setup` of a link to `guide.md#setup`. */
interface Anchor extends Claim {
  anchor: string;
  page: string;
}

/** GitHub makes these itself, or a template fills them in. */
const NO_HEADING =
  /^(?:top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?-.*|:~:.*|\/.*)$|[{}<>$]/i;

export const anchor: ClaimKind<Anchor> = {
  extract(document, context) {
    return referencesOf(document.markdown).flatMap(({ anchor: span, path, block, label }) => {
      const page = span && pageOf(context, document, path);
      if (!span || page === undefined) return [];
      const anchor = decodeUrl(document.markdown.file.slice(span)).toLowerCase();
      return NO_HEADING.test(anchor)
        ? []
        : { start: span.start - 1, end: span.end, document, block, label, anchor, page };
    });
  },

  async holds({ anchor, page }, world) {
    const markdown = await world.read(page, parseMarkdown);
    return markdown && hasAnchor(markdown, anchor);
  },

  sources: ({ page }) => ({ paths: [page] }),

  subjectOf: ({ anchor }) => ['anchor', anchor],

  async describe(claim, broke, context) {
    const { anchor, page, document } = claim;
    const [now, before, after] = await Promise.all([
      new Reader(context).parse(page, parseMarkdown),
      broke?.before.read(page, parseMarkdown),
      broke?.after.read(page, parseMarkdown),
    ]);
    if (!now) return undefined;
    const heir = before && after && heirOf(anchor, before, after, now);
    const answer = heir ?? clearBest(headingsLike(now)(anchor), (other) => wordOverlap(other, anchor), 0.6);
    const basis: Repair['basis'] = !heir ? 'guess' : wordOverlap(heir, anchor) >= 0.5 ? 'verified' : 'likely';
    const advice = heir ? `; it is now #${heir}` : answer ? `; did you mean #${answer}?` : '';
    const isOthers = document.kind === 'reading' || document.standing.is === 'portable';
    return {
      message: `${page === document.path ? 'this file' : page} has no heading ${document.markdown.file.slice(claim)}${advice}`,
      verb: heir ? 'renamed' : 'removed',
      evidence: broke ? [] : [{ text: 'no heading or id there gives this anchor' }],
      repair: answer ? { text: `#${answer}`, basis, premises: [{ path: page, state: 'content' }] } : undefined,
      withoutProof: broke || !(isOthers || isPlaceholder(anchor) || hasIncludes(now)) ? 'warning' : undefined,
      // Whatever its sentence says, a link is meant to lead somewhere.
      ignoredCues: 'all',
    };
  },
};

function pageOf(
  { snapshot }: CheckContext,
  { path, names, homes, standing }: Document,
  written: string,
): string | undefined {
  if (written === '') return path;
  // MDX pages get headings from their components.
  if (standing.is === 'portable' || !isMarkdown(written) || extensionOf(written) === 'mdx') return undefined;
  const bases = written.startsWith('/') ? [''] : [...names.map(parentOf), ...homes, ''];
  const pages = bases.flatMap((base) => joinPath(base, written) ?? []);
  return pages.map((page) => locate(snapshot, page)?.path).find(Boolean);
}

const headingsLike = memo((page: Markdown) => wordFinder(anchorsOf(page).headings, String));

/** A site generator adds headings from other files there. */
const hasIncludes = memo(({ file }: Markdown) => /^[ \t]*(?:--8<--|\{%-? *include|:::|```\{include)/m.test(file.text));
