// Hooks that look for their input where the host does not put it.

import { nameOf } from '../../../../core/paths.ts';
import { valueAt } from '../../../../formats/data.ts';
import { INPUT_VARIABLE, SENDS_INPUT_FIELDS } from '../../../../formats/hosts/hook-protocol.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { READS_STDIN, stdinReadsIn } from '../../../../formats/source/script-input.ts';
import { type Program, placesOf, type Remark } from './program.ts';

const VARIABLE = /(?<!\\)\$\{?(\w+)|(?:\benv\.|\b(?:environ|env|getenv)(?:\.get)?[[(]\s*['"])(\w+)/;
/** In a command line nothing else can have set these. */
const FILE_VARIABLE = /^(?:file|file_?path|file_?name)$/i;
const ARGUMENT =
  /^[ \t]*(?:const |let )?\w*(?:file|path|command|cmd|tool|input|prompt|json|payload)\w* ?= ?[\w.("]*(\$\{?1\b|sys\.argv\[1\]|process\.argv\[2\])(?!:?-[^}"])/im;

export function inputFaults(program: Program): Remark[] {
  if (
    !SENDS_INPUT_FIELDS.includes(program.hookFile.host.id) ||
    program.handler.isPowerShell ||
    /\b(?:pwsh|powershell)\b/i.test(program.line.text)
  )
    return [];
  const found = program.has(READS_STDIN)
    ? [secondRead(program), codeOnStdin(program)]
    : [unsetVariable(program) ?? unpassedArgument(program)];
  return found.filter((remark) => remark !== undefined);
}

function unsetVariable({ own, has, hookFile, handler, isWhole }: Program): Remark | undefined {
  const isSet = (name: string): boolean =>
    has(
      new RegExp(
        String.raw`\b${name}(?:=(?!"?\$\{?${name}\b)|['"]\] ?=[^=])|\$${name} =|\b(?:read|for|local|declare)\b[^\n;|$]* ${name}\b|\$\{${name}:?=|\benv\.${name} ?=[^=]|--arg(?:json)? ${name}\b|\bas \$${name}\b`,
      ),
    ) || [hookFile.data, handler.value].some((holder) => valueAt(holder, 'env', name) !== undefined);
  const place = placesOf(own, VARIABLE).find(({ code, start, subject }) => {
    // In JavaScript, `${…}` is no variable of the environment.
    if (code.language !== 'shell' && /[${]/.test(code.text[start - 1] ?? '')) return false;
    // With a default that is an argument, the variable is only one of two ways.
    if (/^:?-"?\$\{?1/.test(code.text.slice(start + subject.length)) && handler.command.includes(' ')) return false;
    return (INPUT_VARIABLE.test(subject) || (!code.file && FILE_VARIABLE.test(subject))) && !isSet(subject);
  });
  if (!place || (!isWhole && place.code.file)) return undefined;
  return {
    ...place,
    severity: isWhole ? 'error' : 'warning',
    // A program that the command line starts may still read stdin.
    message: `${place.code.file ? 'never sees its input' : 'always gets an empty value'}: ${HOSTS[hookFile.host.id].name} does not set ${place.subject}`,
    reason: 'the input comes as JSON on stdin, and in no variable',
  };
}

function unpassedArgument({ started, isWhole, hookFile, group }: Program): Remark | undefined {
  const bare = started.filter(({ launch, script }) => {
    const definesFunctions = script.language === 'shell' && /\w ?\(\)\s*\{|\bfunction \w|\bset --/.test(script.text);
    return launch.words.at(-1)?.value === launch.script && !definesFunctions;
  });
  const [place] = placesOf(
    bare.map(({ script }) => script),
    ARGUMENT,
  );
  if (!place || !isWhole || !hookFile.host.toolEvents.includes(group.event)) return undefined;
  return {
    ...place,
    severity: 'warning',
    message: `never sees its input: it passes no argument to ${nameOf(place.code.file?.path ?? '')}`,
    reason: 'the input comes as JSON on stdin, which this hook does not read',
  };
}

function secondRead({ own }: Program): Remark | undefined {
  for (const code of own) {
    const [, second] = code.language === 'shell' && !/\bexec +0?</.test(code.text) ? stdinReadsIn(code.text) : [];
    if (!second) continue;
    const reason = 'an earlier line has read all of it; keep the input in a variable';
    return {
      code,
      ...second,
      severity: 'warning',
      message: `reads stdin twice, so ${second.subject} is always empty`,
      reason,
    };
  }
  return undefined;
}

/** `python3 - <<EOF` gets its code on stdin, in place of the input. */
function codeOnStdin({ own }: Program): Remark | undefined {
  const pattern =
    /\b(?:python3?|node)(?: +-)? *<<-? ?['"]?(?=\w+['"]?[^\n<]*\n)(?:(?!^\w+$)[\s\S]){0,5000}?(sys\.stdin|readFileSync\(0)/m;
  const [place] = placesOf(
    own.filter(({ language }) => language === 'shell'),
    pattern,
  );
  const reason = 'the here-document takes the place of stdin';
  return place && { ...place, severity: 'warning', message: 'never sees its input here', reason };
}
