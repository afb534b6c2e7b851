// Hooks that read a field which their input does not have.

import { memo } from '../../../../core/memo.ts';
import {
  CAMEL_CASE_EVENTS,
  FILE_TOOLS,
  INPUT_FIELDS,
  SENDS_INPUT_FIELDS,
} from '../../../../formats/hosts/hook-protocol.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { fieldsReadIn } from '../../../../formats/source/script-input.ts';
import { type Place, type Program, placesOf, type Remark } from './program.ts';
import type { Code } from './script.ts';

export function fieldFaults(program: Program): Remark[] {
  const { id } = program.hookFile.host;
  const ofProtocol = SENDS_INPUT_FIELDS.includes(id)
    ? [...wrongFields(program), wrongToolField(program), fileOfPatch(program)]
    : [];
  return (id === 'copilot' ? [fieldOfOtherHost(program)] : ofProtocol).filter((remark) => remark !== undefined);
}

const readsOf = memo((code: Code): Place[] =>
  fieldsReadIn(code.text, code.language).map((read) => ({ code, ...read })),
);

/** A hook that knows the right name too is written for several hosts, or several releases. */
function wrongFields({ own, has, group, hookFile }: Program): Remark[] {
  const reads = own.flatMap(readsOf);
  const knows = (name: string): boolean => has(new RegExp(String.raw`[."']${name}\b|\{[^{}]*\b${name}\b[^{}]*\}\s*=`));
  return INPUT_FIELDS.flatMap(({ path, mistakenFor, events }): Remark[] => {
    const [top = ''] = path.split('.');
    const isSent = events.test(group.event);
    const read = reads.find(({ subject }) => (isSent ? mistakenFor.includes(subject) : subject === path));
    if (!read) return [];
    // A script may serve several events, and tell them apart by their fields.
    const isAmiss = isSent
      ? !knows(top)
      : !has('hook_event_name') && group.event === 'PreToolUse' && path === 'tool_response' && !knows('tool_input');
    if (!isAmiss) return [];
    const alike = reads.filter(({ code, subject }) => code === read.code && subject === read.subject);
    const canRename = isSent && (top === path || alike.every(({ code, start }) => code.text[start - 1] === '.'));
    return [
      {
        ...read,
        severity: 'warning',
        message: `always finds ${read.subject} empty: ${HOSTS[hookFile.host.id].name} sends no such field`,
        reason: isSent ? `it is ${path} in the input` : 'the tool has not run yet',
        replacement: canRename ? path : undefined,
        alike,
      },
    ];
  });
}

/** Claude Code's tools for files call it `file_path`. Those that search have a `path`. */
function wrongToolField({ own, has, group, hookFile }: Program): Remark | undefined {
  const isForFiles = typeof group.matcher === 'string' && FILE_TOOLS.claude.test(group.matcher);
  if (hookFile.host.id !== 'claude' || !isForFiles || has(/[."']file_path\b|\btool_response\b/)) return undefined;
  const alike = placesOf(
    own,
    /\btool_input(?:['"](?:, ?\{\})?[\])])?(?:\??\.(?:get\(['"])?|\[['"])(path|filePath|file|filename)\b/,
  );
  const [place] = alike;
  return (
    place && {
      ...place,
      severity: 'warning',
      message: `always finds ${place.subject} empty: Claude Code sends no such field`,
      reason: 'it is tool_input.file_path in the input',
      replacement: 'file_path',
      alike: alike.filter(({ code, subject }) => code === place.code && subject === place.subject),
    }
  );
}

/** Codex edits by patches, and sends the whole patch as a command. */
function fileOfPatch({ own, has, group, hookFile, isWhole }: Program): Remark | undefined {
  const isForFiles = typeof group.matcher === 'string' && FILE_TOOLS.codex.test(group.matcher);
  if (hookFile.host.id !== 'codex' || !isForFiles || !isWhole || has(/[."']command\b|patch/i) || !has('tool_input'))
    return undefined;
  const [place] = placesOf(own, /[."'](file_path)\b/);
  const reason = 'the files are named inside the patch, which is tool_input.command';
  return (
    place && {
      ...place,
      severity: 'warning',
      message: 'always finds file_path empty: Codex sends no such field',
      reason,
    }
  );
}

/** Under an event with a small letter, Copilot CLI spells its fields that way too. */
function fieldOfOtherHost({ own, has, group }: Program): Remark | undefined {
  if (!CAMEL_CASE_EVENTS.includes(group.event) || has(/toolName|toolArgs/)) return undefined;
  const reads = own.flatMap(readsOf);
  const read = reads.find(({ subject }) => subject === 'tool_name' || subject === 'tool_input');
  const reason = `it sends toolName and toolArgs, unless the event is spelt P${group.event.slice(1)}`;
  return read && { ...read, severity: 'warning', message: `always finds ${read.subject} empty in Copilot CLI`, reason };
}
