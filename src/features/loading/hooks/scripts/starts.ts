// Scripts that are there, and that their interpreter cannot run.

import type { CheckContext } from '../../../../core/check.ts';
import type { Fix } from '../../../../core/finding.ts';
import { childOf, extensionOf, foldersUpFrom, nameOf, parentOf } from '../../../../core/paths.ts';
import { PROJECT } from '../../../../core/plan/plan.ts';
import type { TextFile } from '../../../../core/text/text-file.ts';
import { Reader } from '../../../../documents/reader.ts';
import { valueAt } from '../../../../formats/data.ts';
import { unwrap } from '../../../../formats/programs.ts';
import { interpreterOf, languageNamed } from '../../../../formats/source/script-text.ts';
import { quotingAt } from '../../../../formats/source/shell-quotes.ts';
import type { Launch } from '../../launch/launches.ts';
import { PERSONAL_FOLDER } from '../../launch/script-fault.ts';
import { type Place, type Program, placesOf, type Remark } from './program.ts';
import type { Code, Script } from './script.ts';

const ONLY_IN_BASH =
  /(?:^|[;&|!]|\b(?:if|elif|while|then|do)\b)[ \t]*(\[\[|source(?= [^=])|function(?= \w))\s|^[ \t]*set -\w*o (pipefail)[ \t]*$|(<<<)|^[ \t]*(\w+=\()/m;
const LANGUAGES = { shell: 'a shell script', python: 'Python', javascript: 'JavaScript' };

export async function startFaults(context: CheckContext, program: Program): Promise<Remark[]> {
  const { hookFile, handler, started, scripts, line } = program;
  if (handler.isPowerShell) return [];
  const ofStarted = started.map(async ({ script, launch }) => {
    const interpreter = launch.isDirect ? interpreterOf(script.file.text) : unwrap(launch.words)[0]?.value;
    const name = nameOf(interpreter ?? '');
    return (
      (launch.isDirect ? firstLineFault(script, hookFile.isShared) : wrongInterpreter(script, launch, name)) ??
      (name === 'sh' ? bashInSh(script) : undefined) ??
      (name === 'node' ? await wrongModuleKind(context, script) : undefined)
    );
  });
  const isDirect = (script: Script): boolean => started.some((one) => one.script === script && one.launch.isDirect);
  return [
    ...(await Promise.all(ofStarted)),
    ...scripts.map((script) => windowsLineEnds(script, isDirect(script)) ?? conflictMarks(script)),
    hookFile.host.id === 'claude' && !handler.args ? bashInSh(line) : undefined,
  ].filter((remark) => remark !== undefined);
}

function atFirstLine(script: Script): Place {
  return { code: script, start: 0, subject: script.file.slice(script.file.lineSpan(1)) };
}

function rewrite(file: TextFile, expected: Uint8Array, replacement: Uint8Array): Fix {
  const edits = [{ offset: 0, expected, replacement }];
  return { safety: 'review', operations: [{ op: 'edit', root: PROJECT, path: file.path, edits }], premises: [] };
}

/** On Windows, git writes CRLF into any checkout, and its shell copes. */
function windowsLineEnds(script: Script, isDirect: boolean): Remark | undefined {
  const { file, language } = script;
  const hasFirstLine = isDirect && file.text.startsWith('#!');
  if (process.platform === 'win32' || file.lineEnd !== '\r\n' || /^(?:cmd|bat)$/.test(extensionOf(file.path)))
    return undefined;
  if (!hasFirstLine && language !== 'shell') return undefined;
  const mended = Buffer.from(Buffer.from(file.bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return {
    ...atFirstLine(script),
    severity: hasFirstLine || /\b(?:then|do|esac|exit)\b/.test(script.text) ? 'error' : 'warning',
    message: `fails on Linux and macOS: ${nameOf(file.path)} has Windows line ends`,
    reason: `the carriage return becomes part of ${hasFirstLine ? "the interpreter's name" : "each line's last word"}; eol=lf in .gitattributes keeps it out`,
    fix: rewrite(file, file.bytes, mended),
  };
}

function conflictMarks(script: Script): Remark | undefined {
  if (!script.file.text.includes('<<<<<<<')) return undefined;
  const [place] = placesOf([script], /^(<{7}) [\s\S]*?^={7}$[\s\S]*?^>{7} /m);
  const reason = 'the marks are a syntax error';
  return (
    place && {
      ...place,
      severity: 'error',
      message: 'dies at every run: its script has a merge conflict in it',
      reason,
    }
  );
}

function firstLineFault(script: Script, isShared: boolean): Remark | undefined {
  const { file, language } = script;
  const name = nameOf(file.path);
  const interpreter = interpreterOf(file.text);
  if (interpreter && isShared && PERSONAL_FOLDER.test(interpreter)) {
    const message = `starts on one machine only: the interpreter of ${name} lies in one person's home`;
    return { ...atFirstLine(script), severity: 'warning', message, reason: 'let /usr/bin/env find it' };
  }
  const hasMark = file.bytes[0] === 0xef && interpreter !== undefined;
  // A shell takes a file that names no interpreter for one of its own.
  if (language === undefined || (interpreter && !hasMark) || (language === 'shell' && !hasMark)) return undefined;
  return {
    ...atFirstLine(script),
    severity: language === 'shell' && !ONLY_IN_BASH.test(script.text) ? 'info' : 'error',
    message: `has ${name} run by sh, and not by its own interpreter`,
    reason: hasMark
      ? 'a byte order mark stands before its #!'
      : 'its first line is no #! line, and the command names no interpreter',
    fix: hasMark ? rewrite(file, file.bytes.subarray(0, 3), new Uint8Array()) : undefined,
  };
}

function wrongInterpreter(script: Script, launch: Launch, name: string): Remark | undefined {
  const { file, language } = script;
  // These two run any kind of program.
  const expected = /^(?:uv|bun)$/.test(name) || name.includes('.') ? undefined : languageNamed(name);
  const byExtension = languageNamed(extensionOf(file.path)) ?? language;
  if (
    !expected ||
    !language ||
    expected === language ||
    expected === byExtension ||
    /^\s*['"]{1,4}(?:exec|:)/m.test(script.text)
  )
    return undefined;
  return {
    code: { file: undefined, language: 'shell', text: '' },
    start: 0,
    subject: nameOf(launch.script ?? ''),
    severity: 'error',
    message: `dies at every run: it hands ${nameOf(file.path)} to ${name}`,
    reason: `that file is ${LANGUAGES[language]}`,
  };
}

function bashInSh(code: Code): Remark | undefined {
  if (code.language !== 'shell' || /BASH_VERSION|\bexec (?:\S*\/)?bash\b/.test(code.text)) return undefined;
  const place = placesOf([code], ONLY_IN_BASH).find(({ start }) => quotingAt(code.text, start) === '');
  return (
    place && {
      ...place,
      severity: 'warning',
      message: `fails where sh is not bash, as on Debian and Ubuntu: only bash knows ${place.subject}`,
      reason: code.file ? 'this script is run by sh' : 'Claude Code hands the command to sh',
    }
  );
}

async function wrongModuleKind(context: CheckContext, script: Script): Promise<Remark | undefined> {
  const { path } = script.file;
  const manifest = foldersUpFrom(parentOf(path))
    .map((folder) => childOf(folder, 'package.json'))
    .find((one) => context.snapshot.paths.hasFile(one));
  const extension = extensionOf(path);
  const type = extension === 'js' && manifest ? valueAt(await new Reader(context).data(manifest), 'type') : undefined;
  const isModule = extension === 'mjs' || type === 'module';
  if (!isModule && extension !== 'cjs' && type !== 'commonjs') return undefined;
  if (isModule && /\bcreateRequire\b|\brequire\s*=|function require\b/.test(script.text)) return undefined;
  const outer = { ...script, text: script.text.replace(/`[^`]*`/g, (template) => ' '.repeat(template.length)) };
  const [place] = placesOf([outer], isModule ? /^(?:const|let|var) [^=;]{1,500}= *(require)\(/m : /^(import) [^(]/m);
  return (
    place && {
      ...place,
      severity: 'error',
      message: `dies at every run: ${isModule ? 'an ES module' : 'a CommonJS file'} has no ${place.subject}`,
      reason: `${type === undefined ? 'its extension' : `"type" in ${manifest}`} makes it one; name it .${isModule ? 'cjs' : 'mjs'}`,
    }
  );
}
