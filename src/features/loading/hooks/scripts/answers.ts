// JSON that a hook prints, and that its host throws away.

import { ANSWERS, type Answers, VERDICT_PLACES } from '../../../../formats/hosts/hook-protocol.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { type Program, placesOf, type Remark } from './program.ts';
import type { Code } from './script.ts';

/** A key of JSON, of a dictionary or of jq, also with the backslashes of a quoted string. */
const key = (name: string): string => String.raw`(?<![\w.$-])(${name})\\?["']?\s*:\s*`;
const valueUnder = (name: string, value = String.raw`\w+`): RegExp =>
  new RegExp(String.raw`(?<![\w.$-])${name}\\?["']?\s*:\s*\\?["'](${value})\\?["'](?!\s*\|\s*["'])`);
/** What stands before an object that is printed. */
const PRINTS = /(?:\b(?:dumps?|stringify)\(|\b(?:echo|printf|jq|print)\b[^\n{]*|<<-? ?['"]?\w+['"]?\n)\s*$/;
const REFUSES = /^(?:deny|denied|block|blocked|reject|refuse|ask)$/i;

export function answerFaults(program: Program, isForOtherHosts: boolean): Remark[] {
  const answers = ANSWERS[program.hookFile.host.id];
  if (!answers) return [];
  const name = HOSTS[program.hookFile.host.id].name;
  const ofOwnHost = isForOtherHosts || program.has(/gemini|cursor|copilot/i) ? [] : [misplacedKey, wrongValue];
  return [unnamedEvent, wrongEvent, ...ofOwnHost].flatMap((judge) => judge(program, answers, name) ?? []);
}

/** Where the innermost object around an offset opens, or -1. */
function objectStart(text: string, offset: number): number {
  let depth = 0;
  for (let at = offset; at >= Math.max(offset - 2000, 0); at--) {
    depth += Number(text[at] === '}') - Number(text[at] === '{');
    if (depth < 0) return at;
  }
  return -1;
}

/** A key of an outermost object that goes to stdout, at once or by way of a variable. */
function isPrinted({ code: { text }, start }: { code: Code; start: number }): boolean {
  const open = objectStart(text, start);
  const before = text.slice(Math.max(open - 300, 0), Math.max(open, 0));
  const variable = /(\w+)(?:: [\w[\], ]+)? ?= ?['"]?$/.exec(before)?.[1];
  const line = text.slice(text.lastIndexOf('\n', open) + 1, (text.indexOf('\n', start) + 1 || text.length + 1) - 1);
  if (open === -1 || /\bfile=|\bstderr\b|\.error\(|(?:write|append)File|['"] *(?:>>?|\|) *\S/.test(line)) return false;
  return variable ? printsVariable(text, variable) : PRINTS.test(before);
}

function printsVariable(text: string, name: string): boolean {
  const forms = [
    String.raw`(?:print|log|stdout\.write)\(\w+\.(?:dumps|stringify)\(${name}\b`,
    String.raw`dump\(${name}, ?sys\.stdout`,
    String.raw`\b(?:echo|printf \S+) "?\$\{?${name}\}?"?[ \t]*(?:;|&&|$)`,
  ];
  return new RegExp(forms.join('|'), 'm').test(text);
}

/** Exit status 2 blocks, whatever is printed. */
function exitsWithTwo({ text }: Code, start: number): boolean {
  return /\b(?:exit|return)[ (]*(\d)/.exec(text.slice(start))?.[1] === '2';
}

function lossOf({ code, start }: { code: Code; start: number }, isRefusal: boolean): string {
  return isRefusal && !exitsWithTwo(code, start) ? 'cannot block with this answer' : 'loses this answer';
}

function unnamedEvent({ scripts, own, line, has, group }: Program, _: Answers, host: string): Remark | undefined {
  if (has(/hookEventName["']?\]? ?=[^=]|setdefault\(["']hookEventName/)) return undefined;
  const place = placesOf([line, ...scripts], new RegExp(`${key('hookSpecificOutput')}\\{`)).find(({ code, start }) => {
    const rest = code.text.slice(start, start + 2000);
    const open = rest.indexOf('{');
    const end = [...rest.matchAll(/\}/g)].find(({ index }) => objectStart(rest, index - 1) === open)?.index;
    return (
      end !== undefined &&
      !/hookEventName|\.\.\.\w|\*\*\w|\?:|: string\b/.test(rest.slice(0, end)) &&
      (!has('hookEventName') || (own.includes(code) && isPrinted({ code, start })))
    );
  });
  if (!place) return undefined;
  const { code, start } = place;
  const [subject = '', quote = ''] = /^hookSpecificOutput(\\?["']|)\s*:\s*\{/.exec(code.text.slice(start)) ?? [];
  const gap = /^\s*/.exec(code.text.slice(start + subject.length))?.[0];
  const mark = quote || (code.language === 'javascript' ? "'" : '');
  return {
    ...place,
    severity: 'error',
    message: `${lossOf(place, /^[^}]*\b(?:deny|ask)\b/.test(code.text.slice(start)))}: ${host} throws away a hookSpecificOutput without a hookEventName`,
    reason: `add "hookEventName": "${group.event}"`,
    ...(mark && !/^\s*\}/.test(code.text.slice(start + subject.length)) && !has('hook_event_name')
      ? {
          subject,
          replacement: `${subject}${gap}${quote}hookEventName${quote}: ${mark}${group.event}${mark},${gap ? '' : ' '}`,
        }
      : {}),
  };
}

function wrongEvent({ own, has, group, started }: Program, answers: Answers, host: string): Remark | undefined {
  // A script that is told its event may answer each in its own way.
  const takesArguments = started.some(({ launch }) => launch.words.at(-1)?.value !== launch.script);
  if (takesArguments || has('hook_event_name')) return undefined;
  const places = placesOf(own, valueUnder('hookEventName'));
  const [place] = places;
  if (place && answers.withoutSpecificOutput.includes(group.event)) {
    const message = `loses this answer: ${host} takes no hookSpecificOutput on this event`;
    return {
      ...(places.find(({ subject }) => subject === group.event) ?? place),
      severity: 'warning',
      message,
      reason: 'systemMessage shows a text to the user',
    };
  }
  if (place && answers.checksEventName && !has(new RegExp(`["']${group.event}\\\\?["']`))) {
    const message = `loses this answer: ${host} throws away one that names the event ${place.subject}`;
    return { ...place, severity: 'warning', message, reason: 'hookEventName must be the event that ran the hook' };
  }
  const [decision] = placesOf(own, valueUnder('permissionDecision', 'deny'));
  if (!decision || group.event === 'PreToolUse' || has('PreToolUse') || exitsWithTwo(decision.code, decision.start))
    return undefined;
  return {
    ...decision,
    severity: 'warning',
    message: `cannot block with this answer: ${host} reads permissionDecision on PreToolUse only`,
    reason: 'where this event can block, it takes "decision": "block" or exit status 2',
  };
}

function misplacedKey({ own, has, isWhole }: Program, _: Answers, host: string): Remark | undefined {
  const places = placesOf(own, new RegExp(key('permissionDecision|additionalContext|updatedInput')));
  // As in `output.additionalContext = text`.
  const assigned = placesOf(
    own,
    /(?:\.|\[["'])(permissionDecision|additionalContext|updatedInput)(?:["']\])? = /,
  ).filter(({ code, start }) => {
    const holder = /(?<![\w.\]])(\w+)(?:\.|\[["'])$/.exec(code.text.slice(Math.max(start - 60, 0), start))?.[1];
    return holder !== undefined && printsVariable(code.text, holder);
  });
  const place = [...places.filter(isPrinted), ...assigned].find(({ code, start }) => !exitsWithTwo(code, start));
  // An answer may hold it in both places.
  if (!place || (has('hookSpecificOutput') ? assigned.length > 0 || places.some((one) => !isPrinted(one)) : !isWhole))
    return undefined;
  const isRefusal = /^\w+\W+deny\b/.test(place.code.text.slice(place.start));
  return {
    ...place,
    severity: 'warning',
    message: `${lossOf(place, isRefusal)}: ${host} does not read ${place.subject} at the top of it`,
    reason: 'it belongs in hookSpecificOutput, beside hookEventName',
  };
}

function wrongValue({ own, group }: Program, answers: Answers, host: string): Remark | undefined {
  const wrong = (name: string, values: string[]) =>
    placesOf(own, valueUnder(name))
      .filter((one) => !values.includes(one.subject) && !exitsWithTwo(one.code, one.start))
      .map((one) => ({ ...one, name, values }));
  const places = [
    ...wrong('decision', answers.decisions).filter(isPrinted),
    ...wrong('permissionDecision', answers.permissionDecisions),
  ];
  const place = places.find(({ subject }) => REFUSES.test(subject)) ?? places[0];
  if (!place) return undefined;
  const { name, values, subject } = place;
  const isRefusal = REFUSES.test(subject);
  const ownPlace = VERDICT_PLACES[group.event];
  return {
    ...place,
    severity: isRefusal ? 'error' : 'warning',
    message: `${isRefusal ? 'cannot block with this answer' : 'fails with this answer'}: ${host} takes no ${name} "${subject}"`,
    reason: ownPlace
      ? `on this event it reads ${ownPlace}`
      : `it takes ${values.join(', ')}${isRefusal ? '' : '; to have no opinion, print nothing'}`,
    replacement:
      isRefusal && subject !== 'ask' && !ownPlace
        ? values.find((value) => value === 'block' || value === 'deny')
        : undefined,
  };
}
