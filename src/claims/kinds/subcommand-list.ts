import type { CheckContext } from '../../core/check.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { noteSought, searching } from '../../core/recording.ts';
import { literal } from '../../core/text/pattern.ts';
import { listed } from '../../core/text/phrases.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { mayDefine } from '../../documents/file-sets.ts';
import { type Subcommand, subcommandsIn } from '../../formats/source/subcommands.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { selectionDoubt } from '../lists/doubts.ts';
import { FEWEST_ITEMS, type Listing, listingsOf } from '../lists/listings.ts';
import { subcommandsOf } from '../subcommands/declarations.ts';
import { argumentsAt, programsOf } from '../symbols/own-programs.ts';
import { readSource } from '../symbols/presence.ts';

/** That a table or list names all subcommands that one file declares side by side. */
interface SubcommandList extends Claim {
  listing: Listing;
  path: string;
  names: string[];
  /** Declared today, and named nowhere in the document. */
  missing: string[];
}

const DECLARING_FILE =
  /(?:^|[/_.-])(?:cli|main|args|program|commands)(?:\/(?:index|mod|__init__))?_*\.(?:py|[cm]?[jt]s|rs|go)$/;

/** The subcommands of a file, by the program or group that they are added to. */
function groupsOf(commands: Subcommand[]): string[][] {
  return [...groupBy(commands, ({ receiver }) => receiver).values()].map((group) =>
    unique(group.map(({ name }) => name)),
  );
}

const groupsIn = memo(({ text }: TextFile) => groupsOf(subcommandsIn(text)));

const declarationsOf = memo(async (context: CheckContext) => {
  const paths = searching(() => context.snapshot.paths.matching(DECLARING_FILE)).filter(mayDefine);
  noteSought({ among: 'definers', subcommands: true });
  const contents = await Promise.all(searching(() => paths.map((path) => readSource(context, path))));
  const groups = contents.map((bytes) => groupsOf(bytes ? subcommandsOf(bytes) : []));
  return paths.flatMap((path, at) => (groups[at] ?? []).map((declared) => ({ path, declared })));
});

export const subcommandList: ClaimKind<SubcommandList> = {
  needsProof: true,

  async extract(document, context) {
    if (document.standing.is !== 'own' && document.standing.is !== 'secondary') return [];
    const listings = listingsOf(document.markdown).filter(
      ({ items, isOpen }) => !isOpen && items.filter(({ text }) => text.includes(' ')).length >= FEWEST_ITEMS,
    );
    const claims = listings.map(async (listing) => {
      const programs = await programsOf(context);
      const calls = listing.items.flatMap(({ text }) => {
        const at = argumentsAt(text, programs);
        return at === undefined ? [] : (/^[a-z][\w:-]*/.exec(text.slice(at))?.[0] ?? []);
      });
      const names = unique(calls);
      if (names.length < FEWEST_ITEMS) return [];
      const fit = (await declarationsOf(context)).find(({ declared }) => isMostOf(names, declared));
      const [first] = listing.items;
      if (!fit || !first) return [];
      const { text } = document.markdown.file;
      const missing = fit.declared.filter(
        (name) =>
          !new RegExp(`\`(?:[^\`\n]* )?${literal(name)}[ \`]|(?:${[...programs].join('|')}) ${literal(name)}\\b`).test(
            text,
          ),
      );
      return {
        start: first.start,
        end: first.end,
        block: first.block,
        document,
        listing,
        path: fit.path,
        names,
        missing,
      };
    });
    return (await Promise.all(claims)).flat();
  },

  async holds({ path, names, missing }, world) {
    const declared = (await world.read(path, groupsIn))?.find((group) => isMostOf(group, [...names, ...missing]));
    return declared && !missing.some((name) => declared.includes(name));
  },

  sources: ({ path }) => ({ paths: [path] }),

  async describe({ document, listing, path, names, missing }, broke) {
    // A list that named only some of them then, with the others elsewhere in the document, is a selection.
    if (!(await broke?.before.read(path, groupsIn))?.some((group) => isMostOf(group, names))) return undefined;
    return {
      message: `the ${listing.form} of subcommands lacks ${listed(missing)}`,
      verb: `the first was added to ${path}`,
      evidence: [{ text: `not named in this file: ${missing.join(', ')}` }],
      isAdvisory: true,
      doubt: selectionDoubt(document.markdown, listing),
      ignoredCues: 'all',
    };
  },
};

function isMostOf(some: string[], all: string[]): boolean {
  const known = new Set(all);
  return some.length >= FEWEST_ITEMS && some.filter((name) => known.has(name)).length >= 0.75 * some.length;
}
