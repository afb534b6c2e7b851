import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { PlannedTree } from '../../core/apply/planned-tree.ts';
import { shown } from '../../core/apply/step.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import { memo } from '../../core/memo.ts';
import type { Operation } from '../../core/plan/plan.ts';
import { type Carry, placeIn } from '../../core/privacy/carries.ts';
import { IgnoreFiles } from '../../core/privacy/ignore-files.ts';
import type { Visibility } from '../../system/git/visibility.ts';

/** One file that a plan moves or copies. */
interface Leaf {
  carry: Carry;
  source: string;
  target: string;
}

/** The changes to `.gitignore` files after which git sees nothing that it did not see before, and what they hide. */
export async function stayIgnored(
  tree: PlannedTree,
  carries: Carry[],
  git: Visibility,
): Promise<{ operations: Operation[]; hidden: string[] }> {
  const files = new IgnoreFiles(tree);
  for (const { kind, source } of carries) if (kind === 'move') files.forget(source.file);
  const leaves = carries
    .filter(({ target }) => !files.hidesAllAround(target.file))
    .flatMap((carry) => leavesOf(tree, carry));
  const unseen = await unseenAmong(leaves, git);
  await refuseUnfiltered(
    tree,
    leaves.filter((leaf) => !unseen.has(leaf)),
    git,
  );
  const covered = await git.ignoredAmong(unique([...unseen].map(({ target }) => target)));
  const hidden = new Set<string>();
  for (const [carry, all] of groupBy(leaves, (leaf) => leaf.carry)) {
    const top = carry.target.file;
    const open = all.filter((leaf) => unseen.has(leaf) && !covered.has(leaf.target));
    if (open.length === 0) continue;
    // A file that returns to where it was committed is no secret, whatever archive it has been in.
    const returning = new Set(carry.kind === 'text' ? [] : await git.committedBefore(top, open));
    const exposed = open.filter((leaf) => !returning.has(leaf));
    refuseTracked(tree, exposed, await git.trackedAt(top));
    const seen = all.filter((leaf) => !unseen.has(leaf) || returning.has(leaf));
    const shared = new Set(seen.flatMap(({ target }) => pathDown(top, target)));
    for (const { target } of exposed) {
      const widest = pathDown(top, target).find((path) => !shared.has(path)) ?? target;
      files.hide(top, widest);
      hidden.add(widest);
    }
  }
  return { operations: files.operations(), hidden: [...hidden].map((file) => shown(placeIn(tree, file))) };
}

function leavesOf(tree: PlannedTree, carry: Carry): Leaf[] {
  const visit = (source: string, target: string): Leaf[] =>
    tree.at(source).found?.shape.kind === 'folder'
      ? fs.readdirSync(source).flatMap((name) => visit(join(source, name), join(target, name)))
      : [{ carry, source, target }];
  return visit(carry.source.file, carry.target.file);
}

/** The files that git ignores now, and that would not be ignored by a `.gitignore` that moves with them. */
async function unseenAmong(leaves: Leaf[], git: Visibility): Promise<Set<Leaf>> {
  const rules = await git.ignoredAmong(unique(leaves.flatMap(({ carry, source }) => (carry.ignored ? [] : source))));
  const ignoredBefore = memo(
    ({ ignored = [], source }: Carry) => new Set(ignored.map((path) => join(source.file, path))),
  );
  const isUnseen = ({ carry, source, target }: Leaf): boolean => {
    if (carry.ignored) return ignoredBefore(carry).has(source);
    if (!git.isInCheckout(source) && git.isInCheckout(target)) return true;
    return rules.has(source) && !rules.get(source)?.startsWith(join(carry.source.file, '/'));
  };
  return new Set(leaves.filter(isUnseen));
}

/** From `top` to a file in it, with each folder on the way. */
function pathDown(top: string, file: string): string[] {
  return file === top ? [top] : [...pathDown(top, dirname(file)), file];
}

/** A filter such as git-crypt's may be all that keeps a text from the readers of a repository. Git LFS hides nothing. */
async function refuseUnfiltered(tree: PlannedTree, leaves: Leaf[], git: Visibility): Promise<void> {
  const before = await git.filtersAmong(unique(leaves.map(({ source }) => source)));
  const guarded = leaves.filter(
    ({ source, target }) => (before.get(source) ?? 'lfs') !== 'lfs' && git.isInCheckout(target),
  );
  const targets = unique(guarded.map(({ target }) => target));
  const [after, ignored] = await Promise.all([git.filtersAmong(targets), git.ignoredAmong(targets)]);
  const leaf = guarded.find(({ source, target }) => after.get(target) !== before.get(source) && !ignored.has(target));
  if (!leaf) return;
  const [source, target] = [leaf.source, leaf.target].map((file) => shown(placeIn(tree, file)));
  const filter = before.get(leaf.source);
  throw new Refusal(
    `Git stores ${source} through the filter "${filter}", and not ${target}, where its text would go. No files were modified.`,
    {
      code: 'would-expose',
      hint: `Give ${target} the attribute \`filter=${filter}\` in .gitattributes, or have git ignore it.`,
    },
  );
}

function refuseTracked(tree: PlannedTree, exposed: Leaf[], tracked: Set<string>): void {
  const leaf = exposed.find(({ target }) => tracked.has(target));
  if (!leaf) return;
  const [source, target] = [leaf.source, leaf.target].map((file) => shown(placeIn(tree, file)));
  throw new Refusal(
    `Git does not see ${source}, and tracks ${target}, where its text would go. No files were modified.`,
    {
      code: 'would-expose',
      hint: `To keep it private, run \`git rm --cached\` on ${target}. To share it, run \`git add --force\` on ${source}.`,
    },
  );
}
