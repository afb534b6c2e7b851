// That the code lost a name does not yet show that the text meant that code, or that the thing is gone for its readers.

import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { nameOf, parentOf, stemOf } from '../../core/paths.ts';
import { isDefinition, type Role } from '../../formats/source/definitions.ts';
import { isQuotedAlone } from '../../formats/source/occurrences.ts';
import type { Break } from '../engine/claim.ts';
import { leftWithPackage, PACKAGE_LEFT } from '../engine/moved-out.ts';
import { linesWrittenBy, REWRITTEN } from '../engine/rewritten.ts';
import { hasOtherSpelling } from './leftovers.ts';
import { inlineCodeOf, isCompound, type Mention } from './mentions.ts';
import { codeOf, textOf } from './presence.ts';
import { spellingsOf } from './spellings.ts';

/** A name, the file that had it, and the change that took it out. */
export interface Loss {
  mention: Mention;
  path: string;
  role: Role;
  broke: Break;
  /** Its new name. */
  heir: string | undefined;
  /** The change is the judged one, or a commit within it. */
  isUnderReview: boolean;
}

/** Data and libraries have many names of these roles too. */
const LOOSE: Role[] = ['member', 'setting', 'string'];
/** Others use a script's flags, variables and output, but seldom what it defines. */
const SCRIPT = /(?:^|\/)(?:scripts?|hack)\//;

/** Completes "not certain: …". */
export async function doubtAbout(context: CheckContext, loss: Loss): Promise<string | undefined> {
  const { mention, path, role, broke } = loss;
  const { document, block } = mention;
  const { file } = document.markdown;
  const { paths } = context.snapshot;
  if (broke.story === 'edited' && !broke.isProven && (await linesWrittenBy(broke, mention)).length > 0)
    return REWRITTEN;
  if (role === 'use') return 'the code only used the name, which may be a library’s';
  if (document.kind === 'skill' && !paths.has(path) && file.text.includes(path))
    return 'this file also names the file that defined it, and may be what installs it';
  if (!paths.hasFile(path) && file.slice(block).includes('submodule'))
    return 'the text speaks of a submodule, whose code is not read';
  // The author of a judged change is there to answer. Of an old commit, only the files tell.
  return loss.isUnderReview ? undefined : doubtInHindsight(context, loss);
}

async function doubtInHindsight(context: CheckContext, loss: Loss): Promise<string | undefined> {
  const { mention, path, role, broke, heir } = loss;
  const { document, block } = mention;
  const { file } = document.markdown;
  if (heir !== undefined) return undefined;
  if (await leftWithPackage(context, document, path, broke.change)) return PACKAGE_LEFT;
  if ((role === 'member' || role === 'setting') && (await isFieldOfOthers(context, loss)))
    return 'the code still has it in another spelling, so it may be a field of somebody else’s data';
  if (role === 'string' && (await isPutTogether(context, loss)))
    return 'the code still has its parts, and may put them together';
  if (LOOSE.includes(role) && broke.story === 'edited' && !context.base)
    return 'it was only a field, a key or a string, and the line has been edited since it went';
  if (role !== 'environment variable' && role !== 'setting' && isSetAndUsed(mention))
    return 'the text sets and uses a variable of that name itself';
  if (SCRIPT.test(path) && (isDefinition(role) || role === 'member') && !namesFile(file.text, path))
    return 'only a script had the name, and the text does not speak of that script';
  if (isBareCall(mention) && !namesFile(file.slice({ start: (block.heading ?? block).start, end: block.end }), path))
    return 'a sample may make up a helper, and its section does not name the file that had this one';
  return undefined;
}

/**
 * The file lost the field in every spelling, and other code goes on using one, as when a library's type takes over.
 * The fields that the text names with it, and that went with it, share that fate.
 */
async function isFieldOfOthers(context: CheckContext, { mention, path, broke }: Loss): Promise<boolean> {
  const [old = '', rest = ''] = await Promise.all(
    [broke.before, broke.after].map(async (world) => textOf((await world.bytes(path)) ?? new Uint8Array())),
  );
  const beside = inlineCodeOf(mention.document.markdown).flatMap(({ block, text }) =>
    block === mention.block && /^\w+$/.test(text) && isCompound(text) && old.includes(text) ? text : [],
  );
  const lost = unique([mention.name, ...beside]).filter((name) => !spellingsOf(name).some((one) => rest.includes(one)));
  const livesOn = async (name: string): Promise<boolean> => {
    const [same, other] = await Promise.all([codeOf(context).find(name), hasOtherSpelling(context, name)]);
    return same === undefined && other;
  };
  return lost.includes(mention.name) && (await Promise.all(lost.map(livesOn))).includes(true);
}

/** `"ShopCartLimit"` became `"CartLimit"` in its file, and some code has `"Shop"`. */
async function isPutTogether(context: CheckContext, { mention, path, broke }: Loss): Promise<boolean> {
  const [, prefix = '', rest = ''] = /^([A-Z]?[a-z\d]+[_.:-]?)(.+)$/.exec(mention.name) ?? [];
  const code = textOf((await broke.after.bytes(path)) ?? new Uint8Array());
  if (rest === '' || ![`"${rest}"`, `'${rest}'`].some((quoted) => code.includes(quoted))) return false;
  return (await codeOf(context).find(prefix, isQuotedAlone)) !== undefined;
}

/** The text assigns it as a shell does, and then reads it or gives it another value. */
function isSetAndUsed({ name, document: { markdown } }: Mention): boolean {
  const { text } = markdown.file;
  if (!/^[A-Z\d_]+$/.test(name) || !text.includes(`${name}=`)) return false;
  const settings = inlineCodeOf(markdown).flatMap((code) => (code.text.startsWith(`${name}=`) ? code.text : []));
  return unique(settings).length > 1 || new RegExp(String.raw`(?:\$\{?|\benv:)${name}\b`).test(text);
}

/** The text has the file's name, or a telling name of it or of its folder. */
function namesFile(text: string, path: string): boolean {
  const telling = [stemOf(path), nameOf(parentOf(path))].filter((name) => isCompound(name) || name.includes('-'));
  return [nameOf(path), ...telling].some((name) => text.includes(name));
}

/** `load(…)` in a sample, with no owner before it and no import of it. */
function isBareCall({ document, block, name, start, end }: Mention): boolean {
  const { file } = document.markdown;
  if (block.kind !== 'code' || !/^[a-z_]/.test(name) || file.text[end] !== '(') return false;
  const isImported = new RegExp(String.raw`\b(?:import|use)\b[^;()]*\b${name}\b(?!\()`).test(file.slice(block));
  return !isImported && !/(?:\.|::|->)$/.test(file.text.slice(start - 2, start));
}
