import { isCode, roleOf } from '../../formats/source/definitions.ts';
import { keptClaims } from '../engine/kept-claims.ts';
import { mentionAt } from '../symbols/mentions.ts';
import type { NameKind } from '../symbols/name-kind.ts';
import { isTelling } from './definition.ts';

const KEY = /^[ \t-]*"?([a-z]\w*)"? ?[:=]/gm;

/** A key in a sample of settings, which the code declared as one. */
export const sampleKey: NameKind = {
  mentionsIn: keptClaims('keys in samples', (document) => {
    const { file, blocks } = document.markdown;
    return blocks
      .filter(({ kind, language }) => kind === 'code' && /^(?:ya?ml|toml|jsonc?)$/.test(language))
      .flatMap((block) =>
        [...file.slice(block).matchAll(KEY)].flatMap(({ 0: whole, 1: name = '', index }) =>
          isTelling(name) ? mentionAt(document, block, name, block.start + index + whole.indexOf(name)) : [],
        ),
      );
  }),

  homeOf: (name, find) => find(name),

  // A key that only stood in a file of settings may be any tool's.
  roleOf(occurrence) {
    const role = isCode(occurrence.path) ? roleOf(occurrence) : undefined;
    return role === 'setting' || role === 'member' ? 'setting' : undefined;
  },

  limitsOf: () => ({ isNeverError: true }),
};
