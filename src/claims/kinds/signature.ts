import { sole } from '../../core/collections.ts';
import { listed } from '../../core/text/phrases.ts';
import { Reader } from '../../documents/reader.ts';
import { FUNCTION_OPENING, signaturesOf } from '../../formats/source/definitions.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { wasDefinedInTouchedCode } from '../engine/touched-code.ts';
import { today, type World } from '../engine/world.ts';
import { signatureIn, sourcesOfFunction } from '../symbols/definer.ts';
import { isCompound, type Mention, mentionAt, sourceBlocksOf, speaksOfOwnCode } from '../symbols/mentions.ts';

/** A sample that repeats the head of one of the project's functions. */
interface Signature extends Mention {
  parameters: string[];
}

interface Parameter {
  name: string;
  isOptional: boolean;
}

const HEAD = new RegExp(String.raw`${FUNCTION_OPENING}(\w+) *\(`, 'dg');
/** The word before a type or a default, or else the first. */
const NAME = /\w+(?=\??\s*[:=])|(?<=^\W*)\w+(?![^:=]*[:=])/;
const REACH = 1000;
const HEAD_AND_BODY = /^([ \t]*)(?:.*\).*[:{]|.*[(,][ \t]*\r?\n[\s\S]*?\).*[:{])\s*\n([ \t]*)\S/;
const COMMENT_OR_DOTS = /"""[\s\S]*?"""|\/\*[\s\S]*?\*\/|(?:\/\/|# ).*|\.\.\.|…|\bpass\b/g;
const BRACKETED = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g;

export const signature: ClaimKind<Signature> = {
  async extract(document, context) {
    if (!(await speaksOfOwnCode(context))(document)) return [];
    return sourceBlocksOf(document.markdown).flatMap((block) => {
      const source = document.markdown.file.slice(block);
      return [...source.matchAll(HEAD)].flatMap(({ 1: name = '', indices }) => {
        const list = isCompound(name) ? sole(signaturesOf(source, name)) : undefined;
        if (list === undefined || /\.\.\.|…/.test(list)) return [];
        const start = block.start + (indices?.[1]?.[0] ?? 0);
        return { ...mentionAt(document, block, name, start), parameters: parametersOf(list).map((one) => one.name) };
      });
    });
  },

  async holds(claim, world) {
    const real = await parametersIn(world, claim);
    // A head that leaves out only optional parameters still shows a call that works.
    const shown = real?.filter(({ isOptional }, at) => !isOptional || at < claim.parameters.length);
    return shown && shown.map(({ name }) => name).join() === claim.parameters.join();
  },

  sources: ({ name }, context) => sourcesOfFunction(context, name),

  needsProof: true,

  mayBeBroken: ({ name }, context) => wasDefinedInTouchedCode(context, name),

  async describe(claim, broke, context) {
    const real = (await parametersIn(today(context, new Reader(context)), claim))?.map(({ name }) => name) ?? [];
    return {
      message: `${claim.name} now takes ${real.length > 0 ? listed(real, 8) : 'no parameter'}`,
      verb: `changed in ${broke?.before.sources?.[0]}`,
      isNeverError: true,
      doubt: hasBody(claim) && !broke?.change.isJudged ? 'a sample with a body of its own may be a sketch' : undefined,
    };
  },
};

/** The line that ends the head is followed by deeper code, which is no comment and no `...`. */
function hasBody({ document, block, start }: Signature): boolean {
  const { file } = document.markdown;
  const source = file.slice({ start: file.lineAround(start).start, end: Math.min(block.end, start + REACH) });
  const [, indent = '', deeper = ''] = HEAD_AND_BODY.exec(source.replace(COMMENT_OR_DOTS, '')) ?? [];
  return deeper.length > indent.length;
}

async function parametersIn(world: World, { name }: Signature): Promise<Parameter[] | undefined> {
  const list = await signatureIn(world, name);
  return list === undefined ? undefined : parametersOf(list);
}

/** Types and defaults are left out, since samples shorten them. */
function parametersOf(list: string): Parameter[] {
  const flat = list.replace(/(?:\/\/|# ).*|[-=]>/g, '').replace(BRACKETED, '');
  if (flat !== list) return parametersOf(flat);
  return flat.split(',').flatMap((piece) => {
    const name = NAME.exec(piece)?.[0];
    return name === undefined ? [] : { name, isOptional: /=|\?\s*:/.test(piece) };
  });
}
