import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { HOME, isInside } from '../../../core/paths.ts';
import { placeOf } from '../../../documents/edit.ts';
import { changeEvidence } from '../../../documents/evidence.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { findScriptFault } from '../launch/script-fault.ts';
import { type Need, needsOf } from '../tools/needs.ts';
import { findDrop, guideFor, providerOf } from '../tools/providers.ts';

/** People install these for themselves, and few projects declare them. */
const PERSONAL =
  /^(?:node|npm|npx|python[\d.]*|py|perl|ruby|uvx?|bunx?|zsh|pwsh|powershell(?:\.exe)?|jq|gh|curl|wget|rg|docker|tmux|afplay|say|open|osascript|paplay|aplay|notify-send|terminal-notifier|claude|codex|gemini|harness-gc|archive-promoted-reflections)$/;

export const missingTool: Check = {
  id: 'missing-tool',
  category: 'harness',
  summary: 'A hook or a constraint needs a tool that the project does not provide.',
  explanation: `Takes the programs that hooks start, and those in the \`Tool\` field of deterministic constraints and rules. A tool counts as provided if the tree has it, or a manifest, toolchain file or CI workflow names it. Nothing is run, and a \`Tool\` that is prose is passed over.

- **error**: a manifest once had it and no longer does, or a constraint's script was deleted.
- **warning**: nothing provides a constraint's tool, no guide mentions it, and it is not on PATH.
- **info**: it merely is not on this machine's PATH, or it is a hook's tool that the project never provided.

A command that tests for its tool first is fine. There is no fix.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await missingTools(context), 'no hooks or constraints');
  },
};

export async function missingTools(context: CheckContext): Promise<Examined> {
  const { needs, files, problems } = await needsOf(context);
  const byProgram = groupBy(
    needs.filter(({ program }) => program !== undefined),
    ({ file, program }) => `${file.path}\0${program}`,
  );
  const found = await Promise.all([
    ...[...byProgram.values()].map(([first, ...more]) => first && judgeProgram(context, first, more.length)),
    ...needs.filter(({ isConstraint }) => isConstraint).map((need) => judgeScript(context, need)),
  ]);
  return { observations: found.filter((one) => one !== undefined), files, problems };
}

async function judgeProgram(
  context: CheckContext,
  { who, program = '', file, place, isConstraint }: Need,
  others: number,
): Promise<Observation | undefined> {
  const isHere = context.machine.hasProgram(program);
  const isPersonal = PERSONAL.test(program) || isInside(file.path, HOME);
  if (isHere && isPersonal) return undefined;
  const provider = isPersonal ? undefined : await providerOf(context, program);
  if (isHere && provider !== undefined) return undefined;
  const drop = isPersonal || provider !== undefined ? undefined : await findDrop(context, program);
  if (isHere && !drop) return undefined;

  const about = { ...placeOf(file, await place(program)) };
  const needs = `${who}${others > 0 ? `, like ${others} more,` : ''} needs ${program}`;
  if (drop) {
    const evidence = [changeEvidence(`removed from ${drop.path}`, drop.change, drop.path)];
    return {
      severity: isHere ? 'warning' : 'error',
      ...about,
      message: `${needs}, which the project no longer provides`,
      evidence,
    };
  }
  const source = provider ?? (await guideFor(context, program));
  if (isPersonal || source !== undefined) {
    const evidence = [
      {
        text: source
          ? `${source} names it, so it may only need installing`
          : 'people usually install it for themselves',
      },
    ];
    return { severity: 'info', ...about, message: `${needs}, which is not on this machine's PATH`, evidence };
  }
  const evidence = [{ text: 'no file of the tree, no manifest and no workflow has it, and it is not on PATH' }];
  // A hook's program often comes with a package of another name, which people install for themselves.
  return {
    severity: isConstraint ? 'warning' : 'info',
    ...about,
    message: `${needs}, which nothing here provides`,
    evidence,
  };
}

/** The scripts of hooks have a check of their own. */
async function judgeScript(
  context: CheckContext,
  { who, launch, file, place }: Need,
): Promise<Observation | undefined> {
  const fault = await findScriptFault(context, { project: '', plugin: undefined, folder: '' }, launch, {
    file: file.path,
    isShared: false,
  });
  if (fault?.kind !== 'missing') return undefined;
  const { severity, script, state, evidence, heir } = fault;
  // Where history knows the script, `stale-path` has the same proof and the fix.
  const isProven = evidence.some(({ commit }) => commit);
  return {
    severity: severity === 'info' ? severity : isProven ? 'error' : 'warning',
    ...placeOf(file, await place(script.rest)),
    message: `${who} runs ${script.path}, which ${state}`,
    evidence,
    suggestion: heir?.written,
  };
}
