import type { CheckContext } from '../../core/check.ts';

import { memo } from '../../core/memo.ts';
import { isInside } from '../../core/paths.ts';
import { discover } from '../../documents/discover.ts';
import { type Document, isCopyable } from '../../documents/document.ts';
import { sentenceAround } from '../../documents/sentence.ts';
import { CHANGE } from '../../documents/word-lists.ts';
import { keyOf } from '../../formats/manifests/product-names.ts';
import { projectOf } from '../../formats/manifests/read.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { type Departed, departedFrom } from '../versions/departed.ts';

import { manifestIn } from '../versions/manifests.ts';

/** The name of a package or a tool that the project once asked for. */
interface Mention extends Claim {
  written: string;
  departed: Departed;
}

/** A word that is set off, capitalised or joined, and the word after it if the two may be one name. */
const NAME =
  /(?<![\w@/.-])(?=(?<=[`*])|[A-Z@]|[a-z]+(?:[A-Z-]| submodule))@?[A-Za-z](?:[\w./-]*\w)?(?=(?: ([A-Z]\w*|submodule))?)/g;

export const dependency: ClaimKind<Mention> = {
  async extract(document, context) {
    const byKey = isAboutProject(document) ? await departedOf(context) : undefined;
    return byKey?.size ? mentionsIn(document, byKey) : [];
  },

  async holds({ departed: { name, path } }, world) {
    return (await manifestIn(world, path))?.declared.some((one) => one.name === name) === true;
  },

  sources: ({ departed: { path, heldBefore } }) => ({ paths: [path], heldBefore }),

  subjectOf: ({ departed }) => ['dependency', departed.name],

  needsProof: true,

  describe(claim) {
    const { written, departed, document } = claim;
    const { before, after } = sentenceAround(document.markdown, claim);
    if (CHANGE.test(`${before} ${after}`)) return undefined;
    return {
      message: `this names ${written}, but ${departed.path} no longer has ${written.toLowerCase() === departed.name ? 'it' : departed.name}`,
      verb: 'removed',
      evidence: [{ text: 'no other manifest, lock file, setting or line of code names it' }],
      // A tool may be installed on the machine.
      isNeverError: true,
      circumstance: 'inPassing',
      // "Never use Moment" holds all the more once Moment has gone.
      decisiveCues: ['past', 'example', 'optional', 'elsewhere'],
      ignoredCues: ['made'],
    };
  },
};

/** Skills, commands and subagents are often meant for other projects too. */
function isAboutProject(document: Document): boolean {
  return document.standing.is === 'own' && !isCopyable(document);
}

const departedOf = memo(async (context: CheckContext) =>
  departedFrom(context, (await discover(context)).documents.filter(isAboutProject)),
);

/** The first mention of each package in each block. */
function mentionsIn(document: Document, byKey: Map<string, Departed[]>): Mention[] {
  const { file, blocks, inlinesOf } = document.markdown;
  const [home = ''] = document.homes;
  const isInReach = ({ path }: Departed): boolean => isInside(path, home) || isInside(home, projectOf(path));
  return blocks.flatMap((block) => {
    if (block.kind === 'code' || block.kind === 'comment' || block.kind === 'front-matter') return [];
    const text = file.slice(block);

    const found = new Map<string, Mention>();
    for (const { 0: word, 1: next, index } of text.matchAll(NAME)) {
      const written = next && byKey.has(keyOf(`${word} ${next}`)) ? `${word} ${next}` : word;
      const departed = byKey.get(keyOf(written))?.find(isInReach);
      if (!departed || found.has(departed.name)) continue;
      const span = { start: block.start + index, end: block.start + index + written.length };
      const code = inlinesOf(block).find(({ start, end }) => start <= span.start && span.end <= end);
      // In code it is the package's very name. In prose it is written as a name, and not as an everyday word.
      const opensSentence =
        /(?:^|[.!?] )$/.test(text.slice(Math.max(index - 2, 0), index)) &&
        /^ [a-z]/.test(text.slice(index + written.length, index + written.length + 2));
      const isProduct = /.[A-Z]/.test(written) || (/^[A-Z]/.test(written) && !(opensSentence && written.length < 6));
      const isName = code
        ? code.kind === 'code' &&
          written === departed.name &&
          /^[`@ ]/.test(text.charAt(index + written.length)) &&
          text[index - 1] === '`'
        : isProduct || (written === departed.name && (/\W/.test(written) || text[index - 1] === '*'));
      if (isName) found.set(departed.name, { ...span, document, block, code, written, departed });
    }
    return [...found.values()];
  });
}
