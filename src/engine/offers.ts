import { filesOnDisk } from '../core/apply/base-files.ts';
import { cautionAbout } from '../core/apply/cautions.ts';
import { reasonOf } from '../core/apply/refusals.ts';
import { rehearse } from '../core/apply/rehearse.ts';
import { WriteScope } from '../core/apply/write-scope.ts';
import { errnoOf } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { memo, memoByName } from '../core/memo.ts';
import { changesText, type Operation, PROJECT, placesOf } from '../core/plan/plan.ts';
import { planInRoots } from '../core/snapshot/home.ts';
import type { Project } from './project.ts';

const diskOf = memo(({ root, userRoots }: Project) => {
  const disk = filesOnDisk(new WriteScope({ ...userRoots, [PROJECT]: root }, undefined));
  return { ...disk, itemAt: memoByName(disk.itemAt) };
});

/** A fix that the applier would refuse is not offered, and one that needs a person's approval is not safe. */
export function asOffered(project: Project, finding: Finding): Finding {
  const { fix, evidence } = finding;
  if (!fix) return finding;
  const { root, userRoots, unsaved } = project;
  // The applier has no say in text that is not on disk. Only the editor can change that.
  const open = fix.operations.flatMap(placesOf).find(({ path }) => unsaved?.has(path));
  if (open) return fix.operations.every(changesText) ? finding : withoutFix(finding, `${open.path} is not saved`);
  const { operations } = planInRoots(userRoots, { operations: fix.operations, inputs: [], locks: [] });
  const refusal = refusalOf(project, operations);
  if (refusal !== undefined) return withoutFix(finding, refusal);
  if (fix.safety !== 'safe') return finding;
  const caution = operations.map((it) => cautionAbout({ ...userRoots, [PROJECT]: root }, it)).find(Boolean);
  return caution
    ? { ...finding, fix: { ...fix, safety: 'review' }, evidence: [...evidence, { text: caution }] }
    : finding;
}

function withoutFix(finding: Finding, reason: string): Finding {
  return { ...finding, fix: undefined, evidence: [...finding.evidence, { text: `there is no fix, as ${reason}` }] };
}

function refusalOf(project: Project, operations: Operation[]): string | undefined {
  try {
    rehearse(diskOf(project), operations);
    return undefined;
  } catch (error) {
    // Refusals and failed system calls have a code, and bugs have none.
    if (errnoOf(error) === undefined) throw error;
    return reasonOf(error);
  }
}
