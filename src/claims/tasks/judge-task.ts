import { isCopyable, isShipped } from '../../documents/document.ts';
import { isPlaceholder } from '../../documents/wording.ts';
import { DOUBTS, doubtFromWording } from '../paths/doubts.ts';
import { doubt, type Verdict } from '../paths/verdict.ts';
import type { MissingTask } from './missing-task.ts';

/** Any project may have one of these. */
const COMMON_TASK = /^(?:dev|start|serve|build|test|lint|format|check|typecheck|preview|watch|clean|install|deploy)$/;

/** Undefined when the command is fine as it stands. */
export function judgeTask(missing: MissingTask): Verdict | undefined {
  const { document, loss, held, elsewhere, wording, mayBeComputed, manifest } = missing;
  if (wording.saysGone) return undefined;
  // Instructions often leave out the `cd`, so a task that some folder has is stale only if it moved there since.
  if (elsewhere && held !== 'line') return undefined;
  if (!loss) return judgeUnknownTask(missing);
  if (isShipped(document) && COMMON_TASK.test(missing.reference.name.value)) return doubt(DOUBTS.shipped);
  if (mayBeComputed && !loss.renamedTo) return doubt(`${manifest.path} also computes names`);

  const reason = doubtFromWording({ ...wording, made: false, hintsGone: wording.hintsGone && held !== 'line' });
  if (held === 'line') return { severity: reason || elsewhere ? 'warning' : 'error' };
  if (held === 'nothing' && document.standing.is !== 'own') return doubt(DOUBTS.writtenSince);
  return reason ? doubt(reason) : { severity: 'warning' };
}

function judgeUnknownTask({ document, reference, near, wording, mayBeComputed }: MissingTask): Verdict | undefined {
  const { name, isCommand, mayBeBinary } = reference;
  if (!isCommand || mayBeComputed || document.standing.is !== 'own' || isPlaceholder(name.value)) return undefined;
  const reason = doubtFromWording({ ...wording, made: false });
  if (reason) return doubt(reason);
  return near || !(isCopyable(document) || (mayBeBinary && !name.value.includes(':')))
    ? { severity: 'warning' }
    : doubt(DOUBTS.unproven);
}
