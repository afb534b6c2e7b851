// Keeps links leading where they led: those in the text that moves, and those to it.

import type { Files } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { childOf, joinPath, parentOf, relativePath } from '../../../core/paths.ts';
import { decodeUrl } from '../../../core/text/lenient.ts';
import type { Replacement } from '../../../documents/edit.ts';
import { referencesOf } from '../../../documents/references/extract.ts';
import { startsAtRoot } from '../../../documents/references/reference.ts';
import { anchorsOf, hasAnchor } from '../../../formats/markdown/anchors.ts';
import type { Markdown } from '../../../formats/markdown/markdown.ts';
import { baseOf, fileMeantBy } from '../outline/targets.ts';
import type { Drafts } from './drafts.ts';

/** The edits of a text that was written in the file `from`, and will stand in the file `to`. */
export function linkEdits(files: Files, drafts: Drafts, markdown: Markdown, from: string, to: string): Replacement[] {
  const { file } = markdown;
  return referencesOf(markdown).flatMap(({ form, path, start, end, anchor }): Replacement[] => {
    if (form !== 'link') return [];
    const target = path === '' ? from : fileMeantBy(files, from, path);
    const written = anchor && decodeUrl(file.slice(anchor)).toLowerCase();
    const heir = target !== undefined && written ? heirOf(drafts, target, written, to) : undefined;
    const isRooted = startsAtRoot(file, { path, start });
    if (anchor && heir && (heir.path !== target || heir.anchor !== written || (path === '' && from !== to))) {
      const way =
        heir.path === to
          ? ''
          : isRooted
            ? (path.startsWith('/') ? '/' : '') + heir.path
            : relativePath(parentOf(to), heir.path);
      const name = heir.anchor === written ? file.slice(anchor) : heir.anchor;
      return [{ span: { start, end: anchor.end }, text: `${way.replaceAll(' ', '%20')}#${name}` }];
    }
    if (path === '' || isRooted || parentOf(from) === parentOf(to)) return [];
    const text = rebased(file.slice({ start, end }), baseOf(files, from, path) ?? parentOf(from), parentOf(to));
    return [{ span: { start, end }, text }];
  });
}

function rebased(written: string, base: string, folder: string): string {
  const target = joinPath(base, written);
  if (target === undefined) return childOf(relativePath(folder, base), written);
  return relativePath(folder, target) + (written.endsWith('/') ? '/' : '');
}

/** Where an anchor of a trimmed file is now, for a link that stands in `near`. One that led nowhere still does. */
function heirOf(
  { cuts, after, placesOf }: Drafts,
  path: string,
  anchor: string,
  near: string,
): { path: string; anchor: string } | undefined {
  const before = cuts.get(path)?.before;
  if (!before) return undefined;
  const line = headingsOf(before).lineOf.get(anchor);
  if (line === undefined) {
    const holder = [path, ...after.keys()].find((one) => {
      const page = after.get(one);
      return page && (one === path || !cuts.has(one)) && hasAnchor(page, anchor);
    });
    return { path: holder !== undefined && hasAnchor(before, anchor) ? holder : path, anchor };
  }
  const places = placesOf(path, line);
  const place = places.find((one) => one.path === near) ?? places[0];
  const page = place && after.get(place.path);
  return page && { path: place.path, anchor: headingsOf(page).anchorAt.get(place.line) ?? anchor };
}

const headingsOf = memo((markdown: Markdown) => {
  const { headings } = anchorsOf(markdown);
  const lines = markdown.blocks.flatMap(({ kind, start }) =>
    kind === 'heading' ? markdown.file.position(start).line : [],
  );
  return {
    lineOf: new Map(headings.map((anchor, at) => [anchor, lines[at]])),
    anchorAt: new Map(lines.map((line, at) => [line, headings[at]])),
  };
});
