import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { joinPath, parentOf } from '../../core/paths.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Document } from '../../documents/document.ts';
import { mayHoldNames } from '../../documents/file-sets.ts';
import { isTest } from '../../documents/names.ts';
import { isDefinition, roleOf } from '../../formats/source/definitions.ts';
import { type Occurrence, occurrencesOf } from '../../formats/source/occurrences.ts';
import { sourceBytes } from '../../formats/source/source-bytes.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { inlineCodeOf, type Mention, mentionAt, sourceBlocksOf, speaksOfOwnCode } from '../symbols/mentions.ts';
import { codeOf } from '../symbols/presence.ts';

/** A name that sample code imports from one of the project's files. */
interface Import extends Mention {
  module: string;
  /** Where the module is written, if nothing else is imported from it. Then that is what has to change. */
  moduleSpan: Span | undefined;
}

const PYTHON = /^[ \t]*from (?<from>\w[\w.]*) import (?<names>\([^()]{0,2000}\)|.*)/dgm;
const SCRIPT = /\bimport (?:type |\w+, )?\{(?<names>[^{}]{0,2000})\} from ["'](?<from>[^"'\n]+)["']/dg;
/** A module that hands on whatever another has, or makes its names when they are asked for. */
const IS_OPEN = /\bimport \*|\bexport \* from|^def __getattr__|module\.exports = require/m;

export const sampleImport: ClaimKind<Import> = {
  async extract(document, context) {
    const { markdown } = document;
    if (!markdown.file.text.includes('import ') || !(await speaksOfOwnCode(context))(document)) return [];
    const samples = [
      ...sourceBlocksOf(markdown).map((block) => ({ block, code: undefined })),
      ...inlineCodeOf(markdown).filter(({ text }) => text.includes('import ')),
    ];
    return samples.flatMap(({ block, code }) => {
      const { start } = code ?? block;
      const source = markdown.file.slice(code ?? block);
      return [...source.matchAll(PYTHON), ...source.matchAll(SCRIPT)].flatMap(({ 0: whole, groups = {}, indices }) => {
        const { from = '', names = '' } = groups;
        const module = moduleOf(context, document, from, whole.includes('} from'));
        if (module === undefined) return [];
        const list = names.replace(/(?:#|\/\/).*|\bas \w+|\btype /g, (text) => ' '.repeat(text.length));
        const offset = start + (indices?.groups?.names?.[0] ?? 0);
        const imported = [...list.matchAll(/\w+/g)];
        const at = start + (indices?.groups?.from?.[0] ?? 0);
        const moduleSpan = imported.length === 1 ? { start: at, end: at + from.length } : undefined;
        return imported.map(({ 0: name, index }) => ({
          ...mentionAt(document, block, name, offset + index, code),
          module,
          moduleSpan,
        }));
      });
    });
  },

  async holds({ name, module }, world) {
    const bytes = sourceBytes(await world.bytes(module));
    if (!bytes) return undefined;
    if (!occurrencesOf(module, bytes, name).next().done) return true;
    const siblings = module.endsWith('__init__.py') ? await world.list(parentOf(module)) : [];
    if (siblings.includes(`${name}.py`) || siblings.includes(`${name}/`)) return true;
    return IS_OPEN.test(bytes.toString('latin1')) ? undefined : false;
  },

  async sources({ name, module }, context) {
    // Asked for here, all names share one pass over the code.
    await definerOf(context, name);
    return { paths: [module] };
  },

  async describe({ name, module, moduleSpan }, broke, context) {
    const definer = await definerOf(context, name);
    // A Python import names its module in full. A relative one could start from any folder.
    const home = module.endsWith('.py') && definer?.endsWith('.py') ? definer : undefined;
    return {
      message: `${module} ${broke ? 'no longer has' : 'does not have'} ${name}${home ? `; ${home} defines it` : ''}`,
      verb: 'removed',
      // A made-up name is a sample. A real one from the wrong module is a mistake.
      withoutProof: home ? 'warning' : undefined,
      ...(home && moduleSpan && { span: moduleSpan }),
    };
  },
};

function definerOf(context: CheckContext, name: string): Promise<string | undefined> {
  return codeOf(context).find(name, definesAtTop);
}

function definesAtTop(occurrence: Occurrence): boolean {
  return /^\S/.test(occurrence.before) && isDefinition(roleOf(occurrence)) && mayHoldNames(occurrence.path);
}

function moduleOf(
  { snapshot: { paths } }: CheckContext,
  { homes }: Document,
  from: string,
  isScript: boolean,
): string | undefined {
  const own = (tails: string[]): string | undefined =>
    sole(
      tails
        .flatMap((tail) => paths.endingWith(tail))
        .filter((path) => paths.hasFile(path) && (mayHoldNames(path) || isTest(path))),
    );
  if (!isScript) {
    const stem = from.replaceAll('.', '/');
    return own([`${stem}/__init__.py`, ...(from.includes('.') ? [`${stem}.py`] : [])]);
  }
  // A bare name is a package's.
  const stem = /^(?:(?:\.\.?\/)+|[@~#]\/|(?=src\/))(.+?)(?:\.[jt]sx?)?$/.exec(from)?.[1];
  if (stem === undefined) return undefined;
  const tails = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '/index.ts', '/index.js'].map((end) => stem + end);
  const nearby = homes.flatMap((home) => tails.flatMap((tail) => joinPath(home, tail) ?? []));
  return nearby.find((path) => paths.hasFile(path)) ?? own(tails);
}
