// Hooks that are meant to refuse a tool call, and cannot.

import { nameOf } from '../../../../core/paths.ts';
import { literal } from '../../../../core/text/pattern.ts';
import { wordsOfName } from '../../../../documents/names.ts';
import { REFUSAL } from '../../../../documents/word-lists.ts';
import { ANSWERS } from '../../../../formats/hosts/hook-protocol.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { READS_STDIN } from '../../../../formats/source/script-input.ts';
import { type Place, type Program, placesOf, type Remark } from './program.ts';
import type { Code } from './script.ts';

const exitWith = (status: string): RegExp =>
  new RegExp(String.raw`\b(?:exit|SystemExit)[ (]+(${status})\b|\bexitCode = (${status})\b`);
/** Status 2, or a status that we cannot follow. */
const MAY_EXIT_WITH_TWO =
  /\b(?:exit|SystemExit|return)[ (]+2\b|\bexit +"?\$|\b(?:exit|SystemExit)\((?!\)|\d+\)|main\(\)\))|\bexitCode = (?![01]\b)|^[ \t]*exec +[^\d<>&]/m;
const REFUSES_IN_JSON = /(?:permissionDecision|decision)\\?["']?\s*[:=,\]]|["']continue\\?["']\s*:|\bcontinue: false/;
const USES_STDERR = />& ?2|stderr|console\.(?:error|warn)|\blogg(?:er|ing)\b/i;
const GUARDS = /^(?:PreToolUse|BeforeTool)$/;

export function guardFault(program: Program): Remark | undefined {
  const { hookFile, group, handler } = program;
  if (!GUARDS.test(group.event) || hookFile.host.refusesOn === 'all' || handler.isPowerShell) return undefined;
  const [refusal] = placesOf(program.own, exitWith('2'));
  return (
    inBackground(program, refusal) ??
    (refusal ? (swallowed(program) ?? withoutReason(program, refusal)) : wrongStatus(program))
  );
}

/** The few lines that lead up to a place, back to the last exit. */
function leadOf({ code, start }: Place): string {
  const lines = code.text
    .slice(Math.max(start - 600, 0), start)
    .split('\n')
    .slice(-8)
    .join('\n');
  return (
    lines
      .replace(/\bexit\W*$/, '')
      .split(/\b(?:exit[ (]|fi\b)/)
      .at(-1) ?? ''
  );
}

function inBackground({ handler, own, line, hookFile }: Program, refusal: Place | undefined): Remark | undefined {
  const [denial] = placesOf(own, /permissionDecision\W+deny\b/);
  if (!handler.isAsync || !ANSWERS[hookFile.host.id] || !(refusal ?? denial) || 'asyncRewake' in Object(handler.value))
    return undefined;
  const reason = 'the tool call does not wait for a hook that runs in the background';
  return {
    code: line,
    start: 0,
    subject: 'async',
    severity: 'warning',
    message: 'can never block, since it is async',
    reason,
  };
}

function swallowed({ started, line, has }: Program): Remark | undefined {
  const guard = started.find(({ script }) => exitWith('2').test(script.text));
  if (!guard || has(REFUSES_IN_JSON) || /\$\?|\bexit 2\b/.test(line.text)) return undefined;
  const after = new RegExp(
    String.raw`${literal(nameOf(guard.script.file.path))}(?:[^|&;\]]|>&)*(\|\| *(?:true|:|exit 0)|; *(?:true|exit 0))\W*$`,
  );
  const [place] = placesOf([line], after);
  const reason = `${nameOf(guard.script.file.path)} refuses with exit status 2, and the command turns that into 0`;
  return place && { ...place, severity: 'warning', message: 'can never block', reason };
}

function withoutReason({ hookFile, has, isWhole }: Program, refusal: Place): Remark | undefined {
  const answers = ANSWERS[hookFile.host.id];
  if (!answers || !isWhole || has(USES_STDERR)) return undefined;
  const host = HOSTS[hookFile.host.id].name;
  if (answers.needsReason) {
    const reason = `${host} lets the call through unless a reason comes on stderr`;
    return { ...refusal, severity: 'warning', message: 'cannot block with this exit', reason };
  }
  if (
    has(REFUSES_IN_JSON) ||
    !/\b(?:echo|printf|print|console\.log)[ (]+f?["'`][^\n|]*\n?[^\n|]*$/.test(leadOf(refusal))
  )
    return undefined;
  const reason = `on exit status 2, ${host} passes on stderr only, and this hook prints to stdout`;
  return { ...refusal, severity: 'warning', message: 'blocks without telling the agent why', reason };
}

function wrongStatus({ own, has, isWhole, hookFile, handler }: Program): Remark | undefined {
  if (!isWhole || has(MAY_EXIT_WITH_TWO) || has(REFUSES_IN_JSON)) return undefined;
  const returnsStatus = (code: Code): boolean => /\b(?:exit|SystemExit)\(main\(\)\)/.test(code.text);
  if (own.some((code) => returnsStatus(code) && /\breturn (?![01]\b)[A-Z_]+\b/.test(code.text))) return undefined;
  const places = [...placesOf(own, exitWith('1')), ...placesOf(own.filter(returnsStatus), /\breturn (1)\b/)];
  // An exit for a broken input or a missing tool is no refusal.
  const chosen = places.filter(
    (one) => !/\b(?:except|catch)\b|command -v|\bwhich\b|\b(?:usage|unknown)\b/i.test(leadOf(one)),
  );
  const said = chosen.find((one) => REFUSAL.test(leadOf(one)));
  const judgesInput = (one: Place): boolean =>
    /\bgrep\b|=~|\bcase\b|\*\)|\bre\.\w+\(|["'] in \w|\.(?:test|includes|match|startswith|endswith)\(/i.test(
      leadOf(one),
    );
  const place =
    said ??
    chosen.find(
      (one) =>
        (has(READS_STDIN) && judgesInput(one)) ||
        REFUSAL.test(wordsOfName(nameOf(one.code.file?.path ?? '')).join(' ')),
    );
  if (!place) return undefined;
  const isMeantAsWarning = !said && /\bwarn|⚠/i.test(leadOf(place));
  // With status 2, a hook that never looks at the call would refuse every one, and one with no stderr would not say why.
  const isReady = (has(READS_STDIN) || 'if' in Object(handler.value)) && has(USES_STDERR);
  return {
    ...place,
    severity: isMeantAsWarning ? 'info' : 'warning',
    message: 'can never block: it refuses with exit status 1',
    reason: `${HOSTS[hookFile.host.id].name} takes 1 for a failure of the hook and runs the tool; a refusal is 2, with its reason on stderr`,
    replacement: isReady ? '2' : undefined,
  };
}
