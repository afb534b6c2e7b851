import { confirm, isCancel, log, select, text } from '@clack/prompts';
import { FREQUENCIES } from '../../../../formats/harness-md/rules.ts';
import type { NewRule } from '../../../../formats/harness-md/write-rules.ts';

const RUBRIC = {
  deterministic: 'Is there exactly one right fix?',
  local: 'Can it be fixed without changing anything else?',
  verifiable: 'Can a check confirm that the fix worked?',
  reversible: 'Does a revert take it back completely?',
};

/** Asks for the fields that no flag gave. Undefined if the user cancels. */
export async function interview(given: Partial<NewRule>): Promise<Partial<NewRule> | undefined> {
  const output = process.stderr;
  const validate = (value = ''): string | undefined => (value.trim() === '' ? 'It cannot be empty.' : undefined);
  const name = given.name ?? (await text({ output, message: "What is the rule's name?", validate }));
  if (isCancel(name)) return undefined;
  const what = given.text ?? (await text({ output, message: 'What does it check?', validate }));
  if (isCancel(what)) return undefined;
  const options = FREQUENCIES.map((value) => ({ value }));
  const frequency =
    given.frequency ?? (await select({ output, message: 'How often?', options, initialValue: 'weekly' as const }));
  if (isCancel(frequency)) return undefined;
  const question = {
    output,
    message: 'Which command carries it out?',
    placeholder: 'none: built-in checks of that name, or an agent',
  };
  const tool = given.tool ?? (given.enforcement === 'agent' ? '' : await text(question));
  if (isCancel(tool)) return undefined;

  const rule = { ...given, name, text: what, frequency, tool: tool?.trim() || undefined };
  if (given.autoFix) return rule;
  log.info('A run may fix and commit by itself only if all four answers are yes.', { output });
  for (const [quality, message] of Object.entries(RUBRIC)) {
    const answer = await confirm({ output, message, initialValue: false });
    if (isCancel(answer)) return undefined;
    if (answer) continue;
    log.info(`The fix is not ${quality}, so its findings will be reported.`, { output });
    return { ...rule, autoFix: false };
  }
  return { ...rule, autoFix: true };
}
