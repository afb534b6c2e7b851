import { memoByName } from '../../core/memo.ts';
import { parseRanges, type Range } from './ranges.ts';

/** A toolchain, package or image that a manifest asks for. */
export interface Declared {
  /** A toolchain's name, such as `node`, or a package's, in lower case. */
  name: string;
  /** A `minimum` is enforced by the tool. A `pin` only chooses what to install. An `image` is a container's. */
  role: 'minimum' | 'pin' | 'dependency' | 'image';
  written: string;
  /** Empty when no version is given, or none that can be read. */
  ranges: Range[];
}

/** The operator that a number without one has in a format. */
type Bare = Parameters<typeof parseRanges>[1];

/** The versions of one file repeat most of their requirements. */
const rangesOf = memoByName((bare: Bare) => memoByName((requirement) => parseRanges(requirement, bare)));

const TOOL_NAMES = new Map([
  ['nodejs', 'node'],
  ['golang', 'go'],
]);

/** What one file declares. Readers fill it by patterns, since old versions are read by the dozen and need not be valid. */
export class Manifest {
  readonly declared: Declared[] = [];
  /** The project's own name and version. */
  name: string | undefined;
  version: string | undefined;

  /** `requirement` is what is written, in the operators that `parseRanges` knows. */
  add(
    name: string,
    role: Declared['role'],
    written: string | undefined,
    bare: Bare = '=',
    requirement = written,
  ): void {
    if (written === undefined || requirement === undefined) return;
    const key = name.toLowerCase();
    const ranges = rangesOf(bare)(requirement);
    this.declared.push({ name: TOOL_NAMES.get(key) ?? key, role, written: written.trim(), ranges });
  }

  /** The pattern's first group is the name, and the next that matched is the version. */
  addAll(text: string, pattern: RegExp, role: Declared['role'], bare: Bare = '='): void {
    for (const [, name = '', ...versions] of text.matchAll(pattern))
      this.add(name, role, versions.find(Boolean) ?? '', bare);
  }
}

export interface ManifestReader {
  /** Matches the names of its files. */
  files: RegExp;
  read(text: string, manifest: Manifest, fileName: string): void;
}
