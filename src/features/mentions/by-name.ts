import { inlineCodeOf, isCompound } from '../../claims/symbols/mentions.ts';
import { codeOf, readSource } from '../../claims/symbols/presence.ts';
import type { CheckContext } from '../../core/check.ts';
import { filterAsync } from '../../core/collections.ts';
import { memoByName } from '../../core/memo.ts';
import type { Document } from '../../documents/document.ts';
import { isCode, isDefinition, roleOf } from '../../formats/source/definitions.ts';
import { occurrencesOf } from '../../formats/source/occurrences.ts';
import type { Spoken } from './spoken.ts';

const WORD = /[A-Za-z_]\w{2,}/g;
/** A name of several words may also stand in an interface, or once for each platform. */
const MOST_DEFINERS = 3;

/** The functions, types and constants that the file defines, unless their names could as well mean another's. */
export async function byName(context: CheckContext, documents: Document[], source: string): Promise<Spoken[]> {
  const bytes = isCode(source) ? await readSource(context, source) : undefined;
  if (!bytes) return [];
  const words = new Set(bytes.toString('latin1').match(WORD));
  const isOwn = memoByName(async (name): Promise<boolean> => {
    if (![...occurrencesOf(source, bytes, name)].some((one) => isDefinition(roleOf(one)))) return false;
    const [definers, most] = [new Set([source]), isCompound(name) ? MOST_DEFINERS : 1];
    await codeOf(context).find(name, (one) => isDefinition(roleOf(one)) && definers.add(one.path).size > most);
    return definers.size <= most;
  });
  const named = documents
    .filter(({ standing }) => standing.is !== 'portable')
    .flatMap((document) => namesIn(document).filter((one) => words.has(one.file.slice(one))));
  return filterAsync(named, (one) => isOwn(one.file.slice(one)));
}

/** A name of several words counts anywhere. One of a single word must be written as a call or as a type. */
function namesIn({ markdown }: Document): Spoken[] {
  const { file } = markdown;
  const at = (start: number, name: string): Spoken => ({ file, by: 'name', start, end: start + name.length });
  // In a path, it is the name of some file.
  const isInPath = (start: number, end: number): boolean =>
    file.text[start - 1] === '/' || /^(?:\/|\.[a-z]{1,4}\b(?!\())/.test(file.text.slice(end, end + 6));
  const compound = [...file.text.matchAll(WORD)].flatMap(({ 0: name, index }) =>
    isCompound(name) && !isInPath(index, index + name.length) ? at(index, name) : [],
  );
  const simple = inlineCodeOf(markdown).flatMap(({ code, text }) => {
    const name = /^(?:[A-Za-z]{3,}(?=\()|[A-Z][a-z]{2,}(?=$|(?:\.|::)\w+\(|::))/.exec(text)?.[0];
    return name === undefined ? [] : at(code.start, name);
  });
  return [...compound, ...simple];
}
