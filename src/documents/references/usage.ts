import { nameOf } from '../../core/paths.ts';
import { keptPart, type Markdown } from '../../formats/markdown/markdown.ts';
import { scriptOf } from '../../formats/programs.ts';
import { commandLinesOf, lineAt, type PlacedCommand } from './command-lines.ts';
import type { Reference } from './reference.ts';

/** What a command line does with a path. */
export interface Usage {
  /** A tool `loads` the file that says what it is to do, as in `docker compose -f FILE`. */
  role: 'runs' | 'loads' | 'makes' | 'probes' | 'quotes' | 'reads';
  command: PlacedCommand;
}

const MAKERS = new Set(['mkdir', 'touch', 'tee', 'New-Item']);
const COPIERS = new Set(['cp', 'mv', 'ln', 'rsync', 'scp']);
const PROBERS = new Set(['[', 'test', 'rm', 'rmdir', 'Test-Path']);
const PRINTERS = new Set(['echo', 'printf']);
const LOADING = /^(?:(?:docker|podman)[ -](?:compose|build|buildx)\b.*|make) (?:-f|--file)$|\bpip3? install\b.* -r$/;
const OUTPUT_FLAG = /^(?:-[oO]|--?(?:out|output|outfile|out-?dir|output-\w+|dest\w*|save\w*|report\w*|log\w*))$/i;

/** Undefined when the reference is not part of a command. */
export function usageOf(markdown: Markdown, reference: Reference): Usage | undefined {
  const span =
    reference.code ?? (reference.form === 'shell' || reference.form === 'listing' ? reference.block : undefined);
  if (!span) return undefined;
  const holds = ({ start, end }: { start: number; end: number }): boolean =>
    start <= reference.start && reference.start < end;
  // Inline code that is just the path needs no parser.
  const isAlone = reference.hasSpaces
    ? span.start === reference.start
    : !reference.path.startsWith('./') && !markdown.file.slice(span).includes(' ');
  if (reference.code && isAlone) return undefined;
  const commands = lineAt(commandLinesOf(markdown, span), reference.start)?.commands() ?? [];
  const command = commands.find(({ words, outputs }) => words.some(holds) || outputs.some(holds));
  if (!command) return undefined;

  const { words } = command;
  const at = words.findIndex(holds);
  const word = words[at];
  const program = nameOf(words[0]?.value ?? '');
  const isMadeHere = reference.form === 'shell' && markdown.file.slice(span).includes(`> ${reference.path}`);
  if (!word || isMadeHere) return { role: 'makes', command };
  const flag = word.value.startsWith('-') ? word.value.split('=')[0] : words[at - 1]?.value;
  const isDestination =
    at === words.length - 1 && (COPIERS.has(program) || words[1]?.value === 'mv' || words[1]?.value === 'clone');
  if (MAKERS.has(program) || isDestination || OUTPUT_FLAG.test(flag ?? '')) return { role: 'makes', command };
  if (scriptOf(words) === word && (at > 0 || looksRun(reference, words.length)))
    return { role: command.guarded ? 'probes' : 'runs', command };
  if (PROBERS.has(program) || command.guarded) return { role: 'probes', command };
  const leading = words.slice(0, at).map(({ value }) => value);
  if (LOADING.test(leading.join(' '))) return { role: 'loads', command };
  if (PRINTERS.has(program) || (/\s/.test(word.value) && !reference.hasSpaces)) return { role: 'quotes', command };
  // In a block with no language, a line that starts with a capital or a path is as likely a listing or a sentence.
  const isCommand = reference.form === 'shell' || (at > 0 && /^[a-z][\w.-]*$/.test(program));
  return isCommand ? { role: 'reads', command } : undefined;
}

const MAKING =
  /(?:^|[;&|`])[ \t]*(?:(?:cp|ln)(?: -\w+)* \S+|touch|mkdir(?: -p)?|(?:cat|echo|printf) [^>\n]{0,80}>) ["']?([\w./-]+)/gm;
const FETCHING = /\b(?:curl|wget) [^\n|]{0,200}[/ ]([\w.-]+\.\w+)[ \t]*$/gm;
const madeIn = keptPart(
  'made paths',
  ({ file: { text } }: Markdown) =>
    new Set([...text.matchAll(MAKING), ...text.matchAll(FETCHING)].map(([, path]) => tidy(path ?? ''))),
);
const tidy = (path: string): string => path.replace(/^\.\/|\/$/g, '');

/** Some command in the same document creates it. */
export function isMadeByCommand(markdown: Markdown, { path }: Pick<Reference, 'path'>): boolean {
  return madeIn(markdown).has(tidy(path));
}

/** A path that starts a line is run, unless it only stands there. */
function looksRun({ form, path }: Reference, wordCount: number): boolean {
  if (path.endsWith('/')) return false;
  const isScript = /\.(?:sh|bash|ps1|bat|cmd)$/.test(path);
  const isExecutable = isScript || (!/\.\w+$/.test(path) && path.startsWith('./'));
  if (form === 'shell') return true;
  return form === 'code'
    ? (wordCount > 1 && /\.\w+$|^(?:\.|bin|scripts?|tools)\//.test(path)) || (isExecutable && path.startsWith('./'))
    : isExecutable && path.startsWith('./');
}
