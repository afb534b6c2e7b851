// What can be done about the findings at the cursor.

import { type CodeAction, CodeActionKind, type CodeActionParams, CodeActionTriggerKind } from 'vscode-languageserver';
import type { Finding } from '../../core/finding.ts';
import { redact } from '../../core/secrets/redact.ts';
import { amount, cutTo } from '../../core/text/phrases.ts';
import type { Examination } from '../../engine/examine.ts';
import { isFixable, withoutOverlaps } from '../../engine/fix.ts';
import { type Fixable, proveFixes, tryFixes } from '../../engine/prove-fixes.ts';
import { printable } from '../../report/printable.ts';
import { COMMANDS } from './commands.ts';
import { diagnosticOf } from './diagnostics.ts';
import { type Buffers, replacementsOf, workspaceEditOf } from './edits.ts';
import { findingsIn } from './publisher.ts';
import { rangeIn, sharesLine } from './ranges.ts';
import type { Opened } from './workspace.ts';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.harness-gc`;
export const ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL];

/** The protocol cannot ask for a text, so there is an action for each reason. */
const REASONS = ['The finding is wrong', 'It is meant to be so'];
const LONGEST_QUOTE = 60;

export async function codeActions(
  opened: Opened,
  { range, context: { only, triggerKind } }: CodeActionParams,
  buffers: Buffers,
): Promise<CodeAction[]> {
  const { document, project, path } = opened;
  const { version } = document;
  const isNamed = (kind: string): boolean => only?.some((one) => `${kind}.`.startsWith(`${one}.`)) === true;
  const isHere = (finding: Finding): boolean =>
    (!only || isNamed(CodeActionKind.QuickFix)) && sharesLine(rangeIn(document, finding), range);
  // Some editors ask whenever the cursor moves.
  if (project.pass && !isNamed(FIX_ALL) && !findingsIn(opened)?.some(isHere)) return [];

  const { examination } = await project.follower.current();
  if (!examination || buffers.of(path) !== document) return [];
  const inFile = examination.report.findings.filter(({ file }) => file === path);
  const here = inFile.filter(isHere);
  const safe = inFile.filter(isFixable).filter(({ fix }) => fix.safety === 'safe' && fix.edits);
  const isAllWanted =
    isNamed(FIX_ALL) || (!only && triggerKind === CodeActionTriggerKind.Invoked && here.length > 0 && safe.length > 1);

  const fixes = withoutOverlaps(here.filter(isFixable));
  const { ineffective } = await tryFixes(examination, fixes, true);
  const working = fixes.filter((one) => !ineffective.includes(one));
  const actions = [
    ...(await Promise.all(working.map((finding) => fixAction(opened, examination, finding, buffers)))),
    ...(isAllWanted ? await fixAllActions(examination, safe, buffers) : []),
    ...here.flatMap((finding) => ignoreActions(opened, finding)),
  ];
  return document.version === version ? actions : [];
}

async function fixAction(
  { document }: Opened,
  { project }: Examination,
  finding: Fixable,
  buffers: Buffers,
): Promise<CodeAction> {
  const { id, fix } = finding;
  const replacements = fix.edits ?? (await replacementsOf(project.context.snapshot, fix.operations));
  const edit = replacements && workspaceEditOf(replacements, buffers);
  const title = titleOf(finding) + (fix.safety === 'safe' ? '' : ' (to review)');
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnosticOf(document, finding)],
    isPreferred: fix.safety === 'safe',
    ...(edit ? { edit } : { command: { title, command: COMMANDS.fix, arguments: [document.uri, id] } }),
  };
}

function titleOf({ subject, suggestion, message, fix }: Fixable): string {
  const isSwap = suggestion && fix.edits?.some(({ text }) => text.includes(suggestion));
  return isSwap ? `Change ${quoted(subject)} to ${quoted(suggestion)}` : `Fix: ${printable(message)}`;
}

async function fixAllActions(examination: Examination, safe: Fixable[], buffers: Buffers): Promise<CodeAction[]> {
  const inBuffers = safe.filter(({ fix }) => fix.edits?.every(({ file }) => buffers.of(file)));
  const { proven } = await proveFixes(examination, withoutOverlaps(inBuffers));
  const replacements = proven.flatMap(({ fix }) => fix.edits ?? []);
  const title = `Apply ${amount(proven.length, 'safe fix', 'safe fixes')} in this file`;
  const edit = proven.length > 0 ? workspaceEditOf(replacements, buffers) : undefined;
  return edit ? [{ title, kind: FIX_ALL, edit }] : [];
}

function ignoreActions({ document }: Opened, finding: Finding): CodeAction[] {
  return REASONS.map((reason) => {
    const title = `Ignore ${finding.check} for ${quoted(finding.subject)}: ${reason.toLowerCase()}`;
    return {
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(document, finding)],
      command: { title, command: COMMANDS.ignore, arguments: [document.uri, finding.id, reason] },
    };
  });
}

function quoted(text: string): string {
  return printable(cutTo(redact(text), LONGEST_QUOTE));
}
