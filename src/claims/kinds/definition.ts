import { groupBy } from '../../core/collections.ts';
import { memo } from '../../core/memo.ts';
import { nameOf } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { isTest } from '../../documents/names.ts';
import { isForeign } from '../../documents/provenance.ts';
import { BUILT_IN_AGENTS } from '../../formats/hosts/built-in-agents.ts';
import { isCode, isDefinition, roleOf } from '../../formats/source/definitions.ts';
import { isInString, type Occurrence } from '../../formats/source/occurrences.ts';
import { keptClaims } from '../engine/kept-claims.ts';
import { absentAmongDefined } from '../symbols/company.ts';
import { inlineCodeOf, isCompound, type Mention, mentionAt } from '../symbols/mentions.ts';
import type { NameKind } from '../symbols/name-kind.ts';
import type { Find } from '../symbols/presence.ts';
import { pathCalled } from '../symbols/spellings.ts';

/** `name`, `a.b.name`, `Type::name(…)`, `<Name />`, `@name`, `#name()` and `name=value`. */
const SYMBOL =
  /^(?:new |await |class |[$@<]|(?:this\.)?#(?=\w+\())?\{?((?:[A-Za-z_]\w*(?:\.|::|#|:|->))*)([A-Za-z_]\w*)(?:\}| ?\/?>|<.*>|=.*|: .*|(\(.*\)))?;?$/;
/** The file of `src/a.ts:name`, `tests/a.py::name` and `lib/a.rb#name`, but not that of `src/a.ts#L5`. */
const FILE_IN_FRONT = /^[\w.@/-]*\/[\w.-]+\.\w+(?:::?|#)(?!L\d)/;
const FILE_TYPE = /^(?:md|json|ya?ml|toml|css|html|txt|log|lock|csv)$/;
const BOLD = /\*\*([A-Za-z_]\w*)(?:\(\))?:?\*\*/g;

/** A function, class, field or key, in inline code or in bold. */
export const definition: NameKind = {
  mentionsIn: (document) => namesIn(document),

  homeOf: async (name, find, context) => pathCalled(context, name) ?? homeInText(name, find),

  literalHomeOf: homeInText,

  roleOf(occurrence, name) {
    const role = roleOf(occurrence);
    return isCompound(name) || isDefinition(role) ? role : undefined;
  },

  limitsOf({ name, code, document, start }, role) {
    // Bold type also sets off the names of products.
    if (!code && !isDefinition(role)) return undefined;
    return {
      isNeverError: !isCompound(name) || !(isDefinition(role) || role === 'tool'),
      // `Menu.setLabel` is a library's, if the code had `setLabel` only in a string, as a patch or a mock does.
      isAdvisory:
        role === 'string' && /^[A-Z]\w*\.$/.test(document.markdown.file.text.slice(code?.start ?? start, start)),
    };
  },

  faultWithoutHistory(mention, context) {
    const { document, block } = mention;
    return absentAmongDefined(context, definition, mention, namesByGroup(document).get(block.group ?? block) ?? []);
  },
};

const namesIn = keptClaims('names', (document: Document): Mention[] => [
  ...inInlineCode(document),
  ...inBold(document),
]);

/** Of `Type.member`, only the member. */
const namesByGroup = memo((document: Document) =>
  groupBy(
    namesIn(document).filter(({ code }, at, all) => !code || all[at + 1]?.code !== code),
    ({ block }) => block.group ?? block,
  ),
);

function homeInText(name: string, find: Find): Promise<string | undefined> {
  return find(name, /^[a-z]+$/.test(name) ? isCalled : isAlive);
}

/** A mock or an old assertion does not keep a name alive. What the tests themselves define or import is there. */
function isAlive(occurrence: Occurrence): boolean {
  const { path, before, after } = occurrence;
  // Settings often go on listing a file that is gone.
  if (!isCode(path)) return !(before.endsWith('/') && /^\.\w/.test(after));
  if (!isTest(path)) return true;
  if (isInString(occurrence)) return false;
  if (!isTest(nameOf(path)) || isForeign(path)) return true;
  const isStandIn = before.endsWith('.') || /^(?:\(| ?=)/.test(after);
  return !isStandIn || (/^\S/.test(before) && isDefinition(roleOf(occurrence)));
}

/** A plain word stands in every other message, and serves as a local variable. */
function isCalled(occurrence: Occurrence): boolean {
  const { before, after } = occurrence;
  const isCallee =
    /^ ?[(<!]|^\??: *(?:\(|async|function)/.test(after) ||
    isDefinition(roleOf(occurrence)) ||
    /[@.]$|\b(?:import|export)\b/.test(before);
  return isCallee && isAlive(occurrence) && !isInString(occurrence);
}

/** Names in capitals are left to the kind for variables. */
export function isTelling(name: string): boolean {
  return isCompound(name) && /[a-z]/.test(name) && !name.startsWith('mcp__');
}

function inInlineCode(document: Document): Mention[] {
  return inlineCodeOf(document.markdown).flatMap(({ block, code, text }) => {
    if (text.length >= 200) return [];
    const [file = ''] = FILE_IN_FRONT.exec(text) ?? [];
    const [, owner = '', name, list] = SYMBOL.exec(text.slice(file.length)) ?? [];
    if (name === undefined || (file !== '' && !isCode(file.replace(/[:#]+$/, '')))) return [];
    if (owner.endsWith('.') && list === undefined && (FILE_TYPE.test(name) || isCode(`a.${name}`))) return [];
    const start = code.start + text.indexOf(owner + name, file.length);
    const [type = ''] = /^[A-Z]\w*/.exec(owner) ?? [];
    const isMarkedAsCode = list !== undefined || text.startsWith('@') || /^[A-Z][a-z]+$/.test(name);
    const isPlainName =
      owner === '' &&
      /^[A-Za-z][a-z]{3,}$/.test(name) &&
      isMarkedAsCode &&
      !BUILT_IN_AGENTS.includes(name.toLowerCase());
    return [
      ...(isTelling(type) ? [mentionAt(document, block, type, start, code)] : []),
      ...(isTelling(name) || isPlainName ? [mentionAt(document, block, name, start + owner.length, code)] : []),
    ];
  });
}

function inBold(document: Document): Mention[] {
  const { file, blocks } = document.markdown;
  return blocks
    .filter(({ kind }) => kind === 'paragraph' || kind === 'row' || kind === 'heading')
    .flatMap((block) =>
      [...file.slice(block).matchAll(BOLD)].flatMap(({ 1: name = '', index }) =>
        isTelling(name) ? mentionAt(document, block, name, block.start + index + 2) : [],
      ),
    );
}
