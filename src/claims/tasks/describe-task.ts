import type { Evidence, Observation } from '../../core/finding.ts';
import { placeOf, type Replacement, textFix } from '../../documents/edit.ts';
import { changeEvidence, neverEvidence } from '../../documents/evidence.ts';
import { isOwnCommand } from '../../formats/tasks/invocation.ts';
import type { Verdict } from '../paths/verdict.ts';
import type { MissingTask } from './missing-task.ts';

const NOUNS = { package: 'script', make: 'target', just: 'recipe', task: 'task' };

export function describeTask(missing: MissingTask, { severity, doubt }: Verdict, hasHistory: boolean): Observation {
  const { document, reference, manifest, manifestIsGone, loss, elsewhere } = missing;
  const { file } = document.markdown;
  const name = reference.name.value;
  const noun = NOUNS[reference.runner];
  const replacement = replacementFor(missing);

  const evidence: Evidence[] = [loss ? changeEvidence('removed', loss.change) : neverEvidence(hasHistory)];
  if (loss?.renamedTo) evidence.push({ text: `its command now runs as "${loss.renamedTo}"` });
  if (elsewhere) evidence.push({ text: `${elsewhere.path} has a ${noun} of that name` });
  if (doubt) evidence.push({ text: `not certain: ${doubt}` });

  const fact = manifestIsGone
    ? `${manifest.path} is gone, and with it the ${noun} "${name}"`
    : `${manifest.path} has no ${noun} "${name}"`;
  const wordsOnLine = file.slice(file.lineAround(reference.name.start)).split(/[^\w:.-]+/);
  const safe =
    severity === 'error' && loss?.renamedTo !== undefined && loss.isSure && !wordsOnLine.includes(loss.renamedTo);
  const premises = manifest.files.map(({ path }) => ({ path, state: 'content' as const }));
  return {
    severity,
    ...placeOf(file, replacement?.span ?? reference.name),
    message: replacement && !loss?.renamedTo ? `${fact}; did you mean "${replacement.text}"?` : fact,
    evidence,
    suggestion: replacement?.text,
    fix: replacement && textFix(file, [replacement], safe, premises),
  };
}

function replacementFor({ reference, loss, near }: MissingTask): Replacement | undefined {
  const { name, program, command } = reference;
  const heir = loss?.renamedTo ?? near?.name ?? loss?.likelyHeir;
  // Any other character could mean something to the shell.
  if (heir === undefined || !/^\w[\w:.@/+-]*$/.test(heir)) return undefined;
  if (!loss?.renamedTo && near?.program) {
    const [first, ...rest] = command.words;
    return first && rest.length === 1
      ? { span: { start: first.start, end: name.end }, text: `${near.program} ${heir}` }
      : undefined;
  }
  // Without `run`, a package manager takes some names for its own commands, and npm all but two.
  const hasRun = command.words.some(({ value }) => value === 'run' || value === 'run-script');
  return { span: name, text: !hasRun && isOwnCommand(program, heir) ? `run ${heir}` : heir };
}
