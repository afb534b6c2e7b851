import { isDeepStrictEqual } from 'node:util';
import type { CheckContext } from '../../../../core/check.ts';
import { groupBy, uniqueBy } from '../../../../core/collections.ts';
import type { Observation } from '../../../../core/finding.ts';
import { placeOf, textFix } from '../../../../documents/edit.ts';
import { unlessKnownClean } from '../../../../documents/known-clean.ts';
import { placeText } from '../../../../formats/data-places.ts';
import { ANSWERS } from '../../../../formats/hosts/hook-protocol.ts';
import { type HookFile, hooksOf } from '../hook-files.ts';
import { answerFaults } from './answers.ts';
import { guardFault } from './guards.ts';
import { fieldFaults } from './input-fields.ts';
import { inputFaults } from './inputs.ts';
import { leftBehind, lostFile, lostNames } from './lost-files.ts';
import { type Program, programOf, type Remark } from './program.ts';
import { startFaults } from './starts.ts';
import { unheardText } from './unheard.ts';
import { unwiredHooks } from './unwired.ts';

/** What is wrong inside the commands and scripts of hooks, and the scripts that were read for it. */
export async function judgeScripts(
  context: CheckContext,
  hookFiles: HookFile[],
): Promise<{ observations: Observation[]; files: string[] }> {
  const programs = await Promise.all(hookFiles.flatMap(hooksOf).map((hook) => programOf(context, hook)));
  const ofOtherHosts = programs.filter(({ hookFile }) => !ANSWERS[hookFile.host.id]).flatMap(({ own }) => own);
  const found = await Promise.all(
    programs
      .filter(({ hookFile, group }) => hookFile.host.events.includes(group.event))
      .map(async (program) => {
        const remarks = [
          ...(await startFaults(context, program)),
          ...leftBehind(context, program),
          ...faultsInCode(
            context,
            program,
            program.own.some((code) => ofOtherHosts.includes(code)),
          ),
        ];
        const lost = program.lost.map((one) => lostFile(context, program.group.event, one));
        return Promise.all([...remarks.map((remark) => describe(program, remark)), ...lost]);
      }),
  );
  // Several hooks may run one script, and a fix that suits only one of them is none.
  const byPlace = groupBy(
    found.flat().filter((one) => one !== undefined),
    ({ file, line, column }) => `${file}:${line}:${column}`,
  );
  const once = [...byPlace.values()].flatMap(([first, ...others]) => {
    const isAgreed = others.every(({ fix }) => isDeepStrictEqual(fix?.edits, first?.fix?.edits));
    return first ? { ...first, fix: isAgreed ? first.fix : undefined } : [];
  });
  return {
    observations: [...once, ...(await unwiredHooks(context, hookFiles, programs))],
    files: programs.flatMap(({ scripts }) => scripts.map(({ file }) => file.path)),
  };
}

/** What the settings and the text of the scripts show by themselves. */
function faultsInCode(context: CheckContext, program: Program, isForOtherHosts: boolean): Remark[] {
  const { hookFile, handler, started, own, scripts, named, found, isWhole } = program;
  const roles = [
    started.map(({ script }) => script),
    own,
    scripts,
    found.flatMap(({ script, loaded }) => [script, loaded]),
  ];
  const paths = roles.map((codes) => codes.map(({ file }) => file?.path));
  const hook = JSON.stringify([hookFile.host.id, handler.keys, paths, isWhole, isForOtherHosts]);
  return unlessKnownClean(context, `faults of ${hook}`, [hookFile, ...named], () => [
    ...lostNames(program),
    ...inputFaults(program),
    ...fieldFaults(program),
    ...answerFaults(program, isForOtherHosts),
    ...[guardFault(program) ?? [], unheardText(program) ?? []].flat(),
  ]);
}

async function describe({ hookFile, group, handler }: Program, remark: Remark): Promise<Observation> {
  const { code, start, subject, severity, message, reason, replacement, alike = [remark] } = remark;
  const { file } = code;
  const wired = await placeText(hookFile.file, handler.keys, file ? handler.command : subject);
  const span = file ? { start, end: start + subject.length } : wired;
  const spans = uniqueBy(alike, (one) => one.start).map((one) => ({
    start: one.start,
    end: one.start + subject.length,
  }));
  const edits = replacement === undefined ? [] : spans.map((one) => ({ span: one, text: replacement }));
  const edit = file && edits.length > 0 ? textFix(file, edits, false, []) : undefined;
  return {
    severity,
    ...placeOf(file ?? hookFile.file, span),
    message: `the ${group.event} hook ${message}`,
    evidence: [{ text: reason }, ...(file ? [{ text: `${hookFile.file.where(wired.start)} runs it` }] : [])],
    fix: remark.fix ?? edit,
  };
}
