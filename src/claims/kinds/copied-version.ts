import { groupBy, unique } from '../../core/collections.ts';
import { keyOf } from '../../formats/manifests/product-names.ts';
import { parseVersion } from '../../formats/manifests/ranges.ts';
import type { Claim, ClaimKind } from '../engine/claim.ts';
import { inReach } from '../versions/contradiction.ts';
import { manifestIn, type Source, sourcesByKey } from '../versions/manifests.ts';

/** A line of a manifest, quoted in a code block. The span is its requirement. */
interface CopiedVersion extends Claim {
  name: string;
  written: string;
  near: Source[];
}

/** `name = "1.2"`, `"name": "^1.2"` and `name = { version = "1.2" }`. */
const ENTRY = /^[ \t]*"?([@\w][\w@./-]*)"? *[:=] *(?:\{ *version *= *)?"([\^~>=]*\d+\.[\w.-]+)"/dgm;

export const copiedVersion: ClaimKind<CopiedVersion> = {
  async extract(document, context) {
    if (document.standing.is !== 'own') return [];
    const { own } = await sourcesByKey(context);
    const { file, blocks } = document.markdown;
    const claims = blocks.flatMap((block) =>
      [...(block.kind === 'code' ? file.slice(block).matchAll(ENTRY) : [])].flatMap((match) => {
        const { 1: name = '', 2: written = '', indices } = match;
        const near = inReach(document.homes[0] ?? '', own.get(keyOf(name)) ?? []);
        const start = block.start + (indices?.[2]?.[0] ?? 0);
        return near.length > 0 ? { start, end: start + written.length, document, block, name, written, near } : [];
      }),
    );
    // Two versions of one thing show a right and a wrong way, or an upgrade.
    return [...groupBy(claims, ({ name }) => name).values()]
      .filter((same) => unique(same.map(({ written }) => written)).length === 1)
      .flat();
  },

  async holds({ near, written }, world) {
    if (!world.sources) return near.some((source) => source.written === written);
    const manifests = await Promise.all(world.sources.map((path) => manifestIn(world, path)));
    return manifests
      .flatMap((manifest) => manifest?.declared ?? [])
      .some((one) => one.written === written && near.some(({ name }) => name === one.name));
  },

  sources: ({ near }) => ({
    paths: unique(near.filter(({ project }) => project === near[0]?.project).map(({ path }) => path)),
  }),

  // Only the same characters in both places show that the sample was a copy.
  needsProof: true,

  describe({ name, written, near: [source] }) {
    if (!source) return undefined;
    const stated = parseVersion(written.replace(/^\D+/, ''));
    const differsAt = stated.findIndex((number, at) => number !== (source.ranges[0]?.floor[at] ?? 0));
    if (differsAt === -1) return undefined;
    const isExact = /^\d/.test(written) && stated.length > 2;
    const matters = differsAt === 0 || (differsAt === 1 && (isExact || stated[0] === 0));
    return {
      message: `this gives ${name} as ${written}, but ${source.path} has ${source.written}`,
      verb: 'changed',
      // The rest of the sample may have to change with it.
      repair: { text: source.written, basis: 'guess' },
      isNeverError: true,
      doubt: matters ? undefined : 'the difference is small',
      decisiveCues: ['past', 'example', 'optional', 'elsewhere'],
      ignoredCues: ['made'],
    };
  },
};
