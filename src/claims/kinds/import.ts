import type { CheckContext } from '../../core/check.ts';
import { sole } from '../../core/collections.ts';
import { joinPath, parentOf } from '../../core/paths.ts';
import type { Document } from '../../documents/document.ts';
import { isForeign } from '../../documents/provenance.ts';
import { occurrencesOf } from '../../formats/source/occurrences.ts';
import type { ClaimKind } from '../engine/claim.ts';
import { inlineCodeOf, type Mention, mentionAt, sourceBlocksOf, speaksOfOwnCode } from '../symbols/mentions.ts';
import { sourceBytes } from '../symbols/presence.ts';

/** A name that sample code imports from one of the project's files. */
interface Import extends Mention {
  module: string;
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
        return [...list.matchAll(/\w+/g)].map(({ 0: name, index }) => ({
          ...mentionAt(document, block, name, offset + index, code),
          module,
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

  sources: ({ module }) => ({ paths: [module] }),

  needsProof: true,

  describe: ({ name, module }) => ({ message: `${module} no longer has ${name}`, verb: 'removed' }),
};

function moduleOf(
  { snapshot: { paths } }: CheckContext,
  { homes }: Document,
  from: string,
  isScript: boolean,
): string | undefined {
  const own = (tails: string[]): string | undefined =>
    sole(tails.flatMap((tail) => paths.endingWith(tail)).filter((path) => paths.hasFile(path) && !isForeign(path)));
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
