import type { ClaimKind } from '../engine/claim.ts';
import { wasDefinedInTouchedCode } from '../engine/touched-code.ts';
import { signatureIn, sourcesOfFunction } from '../symbols/definer.ts';
import { inlineCodeOf, type Mention, mentionAt, speaksOfOwnCode } from '../symbols/mentions.ts';

/** The `page` of `show_note(title, page)`. */
interface Parameter extends Mention {
  callee: string;
}

/** A call whose arguments are plain names: two or more, or one that is passed by name. */
const CALL = /^(?:await )?(?:\w+(?:\.|::))*(\w{4,})\((\w+(?:=[^,()]*)?(?:, *\w+(?:=[^,()]*)?)+|\w+=[^,()]*)\);?$/;

export const parameter: ClaimKind<Parameter> = {
  async extract(document, context) {
    if (!(await speaksOfOwnCode(context))(document)) return [];
    return inlineCodeOf(document.markdown).flatMap(({ block, code, text }) => {
      const [, callee = '', list = ''] = (text.length < 200 && text.includes('(') && CALL.exec(text)) || [];
      return [...list.matchAll(/(?<=^|, *)[a-z]\w{2,}/g)].map(({ 0: name, index }) => ({
        ...mentionAt(document, block, name, code.start + text.indexOf('(') + 1 + index, code),
        callee,
      }));
    });
  },

  async holds({ name, callee }, world) {
    const signature = await signatureIn(world, callee);
    if (signature === undefined) return undefined;
    if (world.sources) return new RegExp(`(?:^|[,{])\\s*${name}\\s*(?:[,:=?}]|$)`).test(signature.trim());
    return /\*\*\w|\.\.\./.test(signature) ? undefined : new RegExp(`\\b${name}\\b`).test(signature);
  },

  sources: ({ callee }, context) => sourcesOfFunction(context, callee),

  needsProof: true,

  mayBeBroken: ({ callee }, context) => wasDefinedInTouchedCode(context, callee),

  describe: ({ name, callee }, broke) => ({
    message: `${callee} no longer has the parameter ${name}`,
    verb: `removed from ${broke?.before.sources?.[0]}`,
    // The text may give the caller's name for a value.
    isNeverError: true,
  }),
};
