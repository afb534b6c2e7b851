import type { CheckContext } from '../../core/check.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import type { Document } from '../../documents/document.ts';
import { isFrameworkPrefix, roleOf } from '../../formats/source/definitions.ts';
import type { Occurrence } from '../../formats/source/occurrences.ts';
import { keptClaims } from '../engine/kept-claims.ts';
import { inlineCodeOf, type Mention, mentionAt, shellBlocksOf } from '../symbols/mentions.ts';
import { firstFound, type NameKind } from '../symbols/name-kind.ts';
import { codeOf, type Find } from '../symbols/presence.ts';
import { pathCalled, spellingsOf } from '../symbols/spellings.ts';

const NAME = String.raw`_?[A-Z][A-Z\d]*_[A-Z\d_]*[A-Z\d]`;
const INLINE = new RegExp(String.raw`^(?:export |\$\{?|(?:\w+(?:\.|::))+)?(${NAME})(?:\}|=.*|: .*|\(.*\))?$`);
const ASSIGNED = new RegExp(String.raw`^[ \t]*(?:\$ )?(?:export )?(${NAME})=`, 'gm');
/** So many variables that the code reads make a prefix the project's own. */
const LEAST_SIBLINGS = 2;

/** An environment variable, or a constant in capitals. */
export const variable: NameKind = {
  mentionsIn: (document) => variablesIn(document),

  async homeOf(name, find, context) {
    const parts = name.split(/_+/);
    const searches = [
      find(name),
      find(name.toLowerCase()),
      ...parts.slice(1, 3).map((_, at) => builtFrom(parts, at + 1, find)),
    ];
    return pathCalled(context, name) ?? firstFound(searches);
  },

  literalHomeOf: (name, find) => find(name),

  roleOf,

  // Libraries and other programs read variables too.
  limitsOf: (_, role) => ({ isNeverError: role !== 'constant' }),

  async faultWithoutHistory({ name, document, block }, context, isWritten) {
    const prefix = prefixOf(name);
    const siblings = siblingsIn(document)
      .get(block.group ?? block)
      ?.get(prefix);
    const isAmongOwn = siblings !== undefined && (await haveOwnPrefix(context)(siblings));
    // A new line need not stand beside the others.
    const inPage = isWritten && !isAmongOwn ? variablesByPrefix(document).get(prefix) : undefined;
    if (!isAmongOwn && !(inPage && (await haveOwnPrefix(context)(inPage)))) return undefined;
    return {
      message: `nothing reads the environment variable ${name}`,
      evidence: [
        {
          text: `the code reads the other ${prefix}_ variables ${isAmongOwn ? 'beside it' : 'of this file'} by their full names`,
        },
      ],
      withoutProof: 'warning',
      mayBeMeant: !isAmongOwn,
    };
  },
};

const variablesIn = keptClaims('variables', (document: Document): Mention[] => {
  const { markdown } = document;
  const inline = inlineCodeOf(markdown).flatMap(({ block, code, text }) => {
    const name = text.includes('_') && INLINE.exec(text)?.[1];
    return name ? mentionAt(document, block, name, code.start + text.indexOf(name), code) : [];
  });
  const assigned = shellBlocksOf(markdown).flatMap((block) =>
    [...markdown.file.slice(block).matchAll(ASSIGNED)].map(({ 0: found, 1: name = '', index }) =>
      mentionAt(document, block, name, block.start + index + found.length - name.length - 1),
    ),
  );
  // A script that reads its own variable is not speaking of the project's.
  const read = new Set(assigned.length > 0 ? markdown.file.text.match(/(?<=\$\{?)\w+/g) : []);
  return [...inline, ...assigned.filter(({ name }) => !read.has(name))];
});

function prefixOf(name: string): string {
  return name.slice(0, name.indexOf('_'));
}

const variablesByPrefix = memo((document: Document) => byPrefix(variablesIn(document)));

function byPrefix(variables: Mention[]): Map<string, string[]> {
  return groupBy(unique(variables.map(({ name }) => name)), prefixOf);
}

/** By their list, table or block, and then by their prefix. */
const siblingsIn = memo((document: Document) => {
  const groups = groupBy(variablesIn(document), ({ block }) => block.group ?? block);
  return new Map([...groups].map(([group, all]) => [group, byPrefix(all)]));
});

/** A file that has the first `length` parts as a prefix, if the code has the rest too. */
async function builtFrom(parts: string[], length: number, find: Find): Promise<string | undefined> {
  const [prefix, rest] = [parts.slice(0, length).join('_'), parts.slice(length)];
  if (prefix === '') return undefined;
  const spelled = (name: string): Promise<string | undefined> => firstFound(spellingsOf(name).map((one) => find(one)));
  const [home, whole, ...pieces] = await Promise.all([
    prefixIn(prefix, find),
    spelled(rest.join('_')),
    ...rest.map(spelled),
  ]);
  return whole !== undefined || pieces.every(Boolean) ? home : undefined;
}

function isSetAsPrefix({ before }: Occurrence): boolean {
  return /(?:prefix|env)[^"']*$/i.test(before);
}

function prefixIn(prefix: string, find: Find): Promise<string | undefined> {
  const strings = [prefix, prefix.toLowerCase(), `${prefix.toLowerCase()}_`].flatMap((one) => [`"${one}"`, `'${one}'`]);
  return firstFound([
    ...(isFrameworkPrefix(prefix) ? [find(prefix.toLowerCase())] : []),
    find(`${prefix}_`),
    find(`${prefix}__`),
    ...strings.map((text) => find(text, isSetAsPrefix)),
  ]);
}

/** The code reads most of these variables by their full names, and builds none from their prefix. */
const haveOwnPrefix = memo((context: CheckContext) =>
  memo(async (siblings: string[]): Promise<boolean> => {
    if (siblings.length <= LEAST_SIBLINGS) return false;
    const { find } = codeOf(context);
    const [built, ...readers] = await Promise.all([
      prefixIn(prefixOf(siblings[0] ?? ''), find),
      ...siblings.map((name) => find(name, isRead)),
    ]);
    const read = readers.filter(Boolean).length;
    return built === undefined && read >= LEAST_SIBLINGS && read > siblings.length / 2;
  }),
);

function isRead(occurrence: Occurrence): boolean {
  return roleOf(occurrence) === 'environment variable';
}
