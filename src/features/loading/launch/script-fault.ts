import { fateOf } from '../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../core/check.ts';
import { sole } from '../../../core/collections.ts';
import type { Evidence, Fix, Observation, Severity } from '../../../core/finding.ts';
import { extensionOf, HOME, isInside, nameOf, parentOf, relativePath, stemOf } from '../../../core/paths.ts';
import { PROJECT } from '../../../core/plan/plan.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { neverEvidence } from '../../../documents/evidence.ts';
import { isCommonName } from '../../../documents/names.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { findText, type KeyPath, placeText } from '../../../formats/data-places.ts';
import type { Launch } from './launches.ts';
import { type Origin, resolveScript, type ScriptPath } from './script-path.ts';

/** Why a script cannot be started. */
export interface ScriptFault {
  kind: 'missing' | 'not-executable' | 'one-machine';
  severity: Severity;
  script: Pick<ScriptPath, 'path' | 'rest'>;
  /** Completes "… runs SCRIPT, which …". */
  state: string;
  evidence: Evidence[];
  /** A guess rests on a similar name, and is no fix. */
  heir?: { path: string; written: string; isSure: boolean; isGuess: boolean } | undefined;
  /** Of a script in one person's checkout: its path in the project. */
  own?: string;
  fix?: Fix;
}

const BUILT = /(?:^|\/)(?:node_modules|\.?venv|vendor|dist|build|out|target|\.git)\//;
export const PERSONAL_FOLDER = /^(?:\/(?:Users|home)\/[^/]+|[A-Za-z]:[/\\]Users[/\\][^/\\]+)[/\\]/;

export async function findScriptFault(
  context: CheckContext,
  origin: Origin,
  launch: Launch,
  /** The file that holds the command, and whether others have that file too. */
  { file, isShared }: { file: string; isShared: boolean },
): Promise<ScriptFault | undefined> {
  const { snapshot } = context;
  if (launch.script === undefined || launch.isGuarded) return undefined;
  // A bare name is looked up on PATH.
  if (launch.isDirect && !/[/\\]/.test(launch.script)) return undefined;
  const script = resolveScript(context, origin, launch.folders, launch.script);
  if (!script) return isShared ? onOneMachine(context, launch.script) : undefined;
  const found = locate(snapshot, script.path);
  if (found) {
    const fault = found.kind === 'file' && launch.isDirect ? notExecutable(context, script, found.path) : undefined;
    if (!fault?.fix || !(await context.history.wasExecutable(found.path))) return fault;
    const text = 'the fix needs review: it was executable once, and may have been switched off on purpose';
    return { ...fault, evidence: [...fault.evidence, { text }], fix: { ...fault.fix, safety: 'review' } };
  }
  // Node finds a module without its extension.
  if (
    !launch.isDirect &&
    extensionOf(script.path) === '' &&
    snapshot.paths.withStem(parentOf(script.path), nameOf(script.path)).length > 0
  )
    return undefined;
  return missingScript(context, script, file);
}

export async function missingScript(context: CheckContext, script: ScriptPath, file: string): Promise<ScriptFault> {
  const { snapshot } = context;
  const { path, rest, base } = script;
  if (isInside(path, HOME))
    return {
      kind: 'missing',
      severity: 'error',
      script,
      state: 'does not exist',
      evidence: [{ text: 'it is not in the home folder' }],
    };
  const fate = await fateOf(context, path, { file, as: rest });
  const successor = fate?.successor && snapshot.paths.hasFile(fate.successor.path) ? fate.successor : undefined;
  const isIgnoredNow = await isIgnored(snapshot, path, false);
  if (!successor && (isIgnoredNow || (!fate && BUILT.test(path)))) {
    // Nothing builds it once its package is gone.
    const owner = /^(.+?)\/(?:dist|build|out|target)\//.exec(path)?.[1];
    const loss = owner === undefined || snapshot.paths.has(owner) ? undefined : await fateOf(context, owner);
    if (loss && locate(snapshot, owner ?? '')?.kind !== 'unknown') {
      const state = `is built from ${owner}, and that ${loss.successor ? `is now ${loss.successor.path}` : 'is gone'}`;
      return { kind: 'missing', severity: 'error', script, state, evidence: loss.evidence };
    }
    const evidence = [{ text: 'not certain: it seems to be built or installed on each machine' }];
    return { kind: 'missing', severity: 'info', script, state: 'is not there', evidence };
  }
  const twins = [
    ...snapshot.paths.withStem(parentOf(path), stemOf(path)),
    ...(isCommonName(path) ? [] : snapshot.paths.named(nameOf(path)).filter((other) => !isForeign(other))),
  ];
  const meant = successor?.path ?? sole(twins);
  const written = meant && `${rest.startsWith('./') && isInside(meant, base) ? './' : ''}${relativePath(base, meant)}`;
  const state = successor
    ? `was ${successor.how === 'moved' ? 'moved to' : 'replaced by'} ${meant}`
    : fate
      ? 'is gone'
      : 'does not exist';
  return {
    kind: 'missing',
    severity: 'error',
    script,
    state: !successor && meant ? `${state}; did you mean ${meant}?` : state,
    evidence: fate?.evidence ?? [await neverEvidence(context.history)],
    heir:
      meant && written
        ? { path: meant, written, isSure: successor?.verified === true, isGuess: !successor }
        : undefined,
  };
}

export function notExecutable(
  { snapshot }: CheckContext,
  script: ScriptFault['script'],
  file: string,
): ScriptFault | undefined {
  const mode = snapshot.modeOf(file);
  if (mode === undefined || (mode & 0o111) !== 0 || /^(?:ps1|cmd|bat|exe)$/.test(extensionOf(file))) return undefined;
  // Whoever may read it may then run it.
  const executable = (mode | ((mode & 0o444) >> 2)) & 0o777;
  return {
    kind: 'not-executable',
    severity: 'error',
    script,
    state: 'is not executable',
    evidence: [{ text: `its mode is ${mode.toString(8)}, and no interpreter is named before it` }],
    fix: { safety: 'safe', operations: [{ op: 'chmod', root: PROJECT, path: file, mode: executable }], premises: [] },
  };
}

/** The project's own script, by its absolute path in somebody's checkout. */
export function onOneMachine({ snapshot }: CheckContext, written: string): ScriptFault | undefined {
  if (!PERSONAL_FOLDER.test(written)) return undefined;
  const segments = written.split(/[/\\]/);
  const own = segments
    .map((_, at) => segments.slice(at).join('/'))
    .find((tail, at) => at > 3 && snapshot.paths.hasFile(tail));
  if (own === undefined) return undefined;
  const evidence = [{ text: `in this checkout it is ${own}` }];
  return {
    kind: 'one-machine',
    severity: 'warning',
    script: { path: written, rest: written },
    state: 'lies in one particular checkout',
    evidence,
    own,
  };
}

/** `who` starts the message, as in "the Stop hook". */
export async function describeScriptFault(
  fault: ScriptFault,
  file: TextFile,
  keys: KeyPath,
  who: string,
): Promise<Observation> {
  const { severity, script, state, evidence, heir } = fault;
  const span = await findText(file, keys, script.rest);
  const place = placeOf(file, span ?? (await placeText(file, keys, nameOf(script.path))));
  const message = `${who} runs ${script.path}, which ${state}`;
  const fix = fault.fix ?? (span && repointing(fault, file, span));
  return { severity, ...place, message, evidence, suggestion: heir?.written, fix };
}

/** Writes the script's new path over the old one. */
export function repointing({ script, heir }: ScriptFault, file: TextFile, span: Span): Fix | undefined {
  // Another extension needs another interpreter, and any other character could mean something to the shell.
  if (!heir || heir.isGuess || extensionOf(heir.path) !== extensionOf(script.path)) return undefined;
  if (!/^[\p{L}\p{M}\d_.+@/-]+$/u.test(heir.written)) return undefined;
  return textFix(file, [{ span, text: heir.written }], heir.isSure, [
    { path: script.path, state: 'absent' },
    { path: heir.path, state: 'present' },
  ]);
}
