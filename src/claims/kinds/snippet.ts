import { FUNCTION_OPENING, isDefinition, roleOf } from '../../formats/source/definitions.ts';
import { keptClaims } from '../engine/kept-claims.ts';
import { mentionAt, sourceBlocksOf } from '../symbols/mentions.ts';
import type { NameKind } from '../symbols/name-kind.ts';
import { definition, isTelling } from './definition.ts';

const COMMENT_OR_STRING = /"""[\s\S]*?"""|\/\*[\s\S]*?\*\/|(?:\/\/|#\s|--\s).*|"[^"\n]*"|'[^'\n]*'/g;
const MODULE = /^[ \t]*(?:from|package) \S+/gm;
/** A call, a member or its owner, a type or a component. */
const USED = /(?<=\.|::|->)[A-Za-z_]\w*|\b[a-z_]\w*(?=!?\(|\.\w)|\b[A-Z]\w*/g;
/** A sample's functions and variables are its own. A type that it declares is usually shown from the project. */
const DECLARED = new RegExp(String.raw`(?:${FUNCTION_OPENING}|\b(?:const|let|va[lr])\s+)(\w+)|\b(\w+) *:?=[^=]`, 'g');

const blank = (text: string): string => ' '.repeat(text.length);

/** A name that sample code uses and does not itself declare. */
export const snippet: NameKind = {
  mentionsIn: keptClaims('names in samples', (document) => {
    const { markdown } = document;
    const samples = sourceBlocksOf(markdown).map((block) => ({
      block,
      source: markdown.file.slice(block).replace(COMMENT_OR_STRING, blank).replace(MODULE, blank),
    }));
    const declared = new Set(samples.flatMap(({ source }) => [...source.matchAll(DECLARED)].map(([, a, b]) => a ?? b)));
    return samples.flatMap(({ block, source }) => {
      // One finding for each name in a block is enough.
      const seen = new Set<string>();
      return [...source.matchAll(USED)].flatMap(({ 0: name, index }) =>
        isTelling(name) && !declared.has(name) && seen.size < seen.add(name).size
          ? mentionAt(document, block, name, block.start + index)
          : [],
      );
    });
  }),

  homeOf: definition.homeOf,

  roleOf(occurrence) {
    const role = roleOf(occurrence);
    return isDefinition(role) || role === 'member' || role === 'use' ? role : undefined;
  },

  // Samples are full of made-up names and those of libraries, so only what the project declared counts.
  // A sample may still teach what it is there for.
  limitsOf: (_, role) => (role === 'use' ? undefined : { isNeverError: true, isAdvisory: true }),
};
