import type { CheckContext } from '../../core/check.ts';
import { memo } from '../../core/memo.ts';
import { foldersUpFrom, nameOf, parentOf } from '../../core/paths.ts';
import { isIgnored } from '../../core/snapshot/ignore-rules.ts';
import type { PathIndex } from '../../core/snapshot/path-index.ts';
import type { Span } from '../../core/text/text-file.ts';
import { isShipped } from '../../documents/document.ts';
import { commandLinesOf } from '../../documents/references/command-lines.ts';
import type { Block } from '../../formats/markdown/markdown.ts';
import { unwrap } from '../../formats/programs.ts';
import { PROJECT_FILES, type ProjectFile } from '../../formats/tasks/project-files.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { mayHoldCommands } from '../tasks/task-references.ts';

interface Need extends Claim {
  /** Where the file was. */
  paths: string[];
  /** The file that the project has in its place. */
  rival: string | undefined;
}

/** A command such as `git submodule update`, which needs a file that the project had and now has nowhere. */
export const projectFile: ClaimKind<Need> = {
  needsProof: true,

  async extract(document, context) {
    const losses = document.standing.is === 'own' && !isShipped(document) ? await lossesOf(context) : [];
    const { markdown, homes } = document;
    const folders = homes.flatMap(foldersUpFrom);
    return losses.flatMap(({ need, former, rival }) => {
      const paths = former.filter((path) => folders.includes(parentOf(path)));
      const inSpan = (span: Span, block: Block, code?: Span): Need[] =>
        commandLinesOf(markdown, span)
          .filter(({ text }) => text.includes(need.word))
          .flatMap((line) => line.commands())
          .flatMap(({ words, guarded, folder }) => {
            const own = unwrap(words);
            const count = need.command.exec(own.map(({ value }) => value).join(' '))?.[0].split(' ').length ?? 0;
            const [first, last] = [own[0], own[count - 1]];
            if (!first || !last || guarded || folder !== '') return [];
            return { start: first.start, end: last.end, document, block, code, paths, rival };
          });
      const blocks =
        paths.length > 0 ? markdown.blocks.filter((block) => markdown.file.slice(block).includes(need.word)) : [];
      return blocks.flatMap((block) => {
        if (block.kind === 'code') return mayHoldCommands(block) ? inSpan(block, block) : [];
        return markdown
          .inlinesOf(block)
          .flatMap((one) => (one.kind === 'code' ? inSpan(one.content, block, one.content) : []));
      });
    });
  },

  holds: async ({ paths }, world) => (await Promise.all(paths.map(world.bytes))).some((bytes) => bytes !== undefined),

  sources: ({ paths }) => ({ paths }),

  describe(claim) {
    const { document, paths, rival } = claim;
    const command = document.markdown.file.slice(claim);
    return {
      message: rival
        ? `"${command}" goes with ${paths[0]}, and the project now has ${rival}`
        : `"${command}" needs ${paths[0]}, which is gone`,
      verb: 'deleted',
      // The sentence may be about a project that the reader makes or visits.
      isNeverError: true,
      ignoredCues: ['made'],
    };
  },
};

const lossesOf = memo(async ({ snapshot, history }: CheckContext) => {
  const { gone } = await history.past();
  const named = (index: PathIndex, names: string[]): string[] => names.flatMap((name) => index.named(name));
  const losses = PROJECT_FILES.map(async (need: ProjectFile) => {
    const present = named(snapshot.paths, need.names).filter((path) => !need.isAtRoot || parentOf(path) === '');
    const former = present.length > 0 ? [] : named(gone, need.names);
    const folders = former.map(parentOf);
    const rival = named(snapshot.paths, need.rivals ?? []).find((path) => folders.includes(parentOf(path)));
    const ignored = await Promise.all(former.map((path) => isIgnored(snapshot, path, false)));
    const isLost = need.rivals ? rival !== undefined : former.length > 0 && !ignored.includes(true);
    return isLost ? [{ need, former, rival: rival && nameOf(rival) }] : [];
  });
  return (await Promise.all(losses)).flat();
});
