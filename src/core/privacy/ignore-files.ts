// The rules that we add to `.gitignore` files. Each stands under a comment, by which we know it again.

import { basename, dirname, join, relative, sep } from 'node:path';
import type { PlannedTree } from '../apply/planned-tree.ts';
import { impossible } from '../apply/refusals.ts';
import { addTo, unique } from '../collections.ts';
import type { Operation } from '../plan/plan.ts';
import { placeIn } from './carries.ts';

const NAME = '.gitignore';
const MARK = '# harness-gc: git ignored this where it came from.';
/** A file that only has our rules would tell the names of private things, so it ignores itself. */
const OPENING = `# harness-gc: this file is not committed either.\n/${NAME}\n`;

export class IgnoreFiles {
  private readonly added = new Map<string, string[]>();
  private readonly dropped = new Map<string, string[]>();

  constructor(private readonly tree: PlannedTree) {}

  /** The rule for `file`, which is `top` or lies in it, goes beside `top`. So what has moved holds nothing of ours. */
  hide(top: string, file: string): void {
    addTo(this.added, dirname(top), ruleFor(relative(dirname(top), file)));
  }

  /** A rule that outlived its file would hide the next one of that name. */
  forget(top: string): void {
    addTo(this.dropped, dirname(top), ruleFor(basename(top)));
  }

  /** Whether the file lies in a folder that ignores all that it holds, as our exports and archives do. */
  hidesAllAround(file: string): boolean {
    const folder = dirname(file);
    if (folder === file) return false;
    const { planned, found } = this.tree.at(join(folder, NAME));
    // Git can be asked about one that is there already.
    const isAll = planned && !found && Buffer.concat([...planned.content()]).toString() === '*\n';
    return isAll || this.hidesAllAround(folder);
  }

  operations(): Operation[] {
    return unique([...this.added.keys(), ...this.dropped.keys()]).flatMap((folder) => this.changeIn(folder) ?? []);
  }

  private changeIn(folder: string): Operation | undefined {
    const { file, planned } = this.tree.at(join(folder, NAME));
    const added = unique(this.added.get(folder) ?? []);
    if (planned?.shape.kind !== 'file' && added.length === 0) return undefined;
    const place = placeIn(this.tree, file);
    if (planned && planned.shape.kind !== 'file')
      throw impossible(place.path, 'is no plain file, so git would not read it');
    const expected = Buffer.concat([...(planned?.content() ?? [])]);
    // Byte for byte, whatever the user's own lines are written in.
    const before = expected.toString('latin1');
    // The file at the top is the project's own, and will get rules that belong in git.
    const start = planned ? before : place.path === NAME ? '' : OPENING;
    const after = withRules(withoutRules(start, this.dropped.get(folder) ?? []), added);
    if (after === before) return undefined;
    const content = Buffer.from(after, 'latin1');
    if (!planned) return { op: 'create', ...place, content };
    if (after === OPENING || after === '') return { op: 'remove', ...place };
    return { op: 'edit', ...place, edits: [{ offset: 0, expected, replacement: content }] };
  }
}

function ruleFor(path: string): string {
  const pattern = path
    .split(sep)
    .join('/')
    .replace(/[\\*?[ ]/g, '\\$&')
    .replace(/[\r\n]/g, '?');
  return Buffer.from(`/${pattern}`).toString('latin1');
}

function withRules(text: string, rules: string[]): string {
  const known = new Set(text.split(/\r?\n/));
  const lines = rules.filter((rule) => !known.has(rule)).flatMap((rule) => [MARK, rule]);
  if (lines.length === 0) return text;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return `${text}${text === '' || text.endsWith('\n') ? '' : lineEnd}${lines.join(lineEnd)}${lineEnd}`;
}

function withoutRules(text: string, tops: string[]): string {
  return text.replace(new RegExp(`^${MARK}\r?\n(.*)\r?\n`, 'gm'), (both, rule: string) =>
    tops.some((top) => rule === top || rule.startsWith(`${top}/`)) ? '' : both,
  );
}
