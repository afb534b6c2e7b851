import { commandsIn } from '../shell.ts';

/** The `Tool` of a rule that a model carries out. It names a subagent, and is never our own command. */
export const AGENT_TOOL = 'harness-gc agent';

export interface ToolCommand {
  line: string;
  /** The text can only be a command. Otherwise it counts as one only if its program exists. */
  isCertain: boolean;
}

const NO_COMMAND = /^(?:none|n\/a|manual|tbd|todo)(?![\w./-])|^harness-(?:gc agent|enforcer)\b|^[\w -]*\bagent$/i;
const DOCUMENT = /\.(?:ya?ml|json|md|toml)$/;
const SYNTAX = /^--?\w|^\.$|\/|^[|&;!]|\$\(/;
const PROSE =
  /^(?:\+|the|a|an|of|and|or|against|between|with|via|by|using|that|is|on|each|every|comparison|manually)$/i;
/** Programs with which a sentence may start too. */
const ENGLISH =
  /^(?:file|compare|find|test|date|diff|look|watch|link|sort|time|count|check|review|scan|script|read|see|view|open|list)$/;
const RUNNER = /^(?:npm|npx|pnpm|yarn|bunx?|deno|node|python3?|uvx?|poetry|cargo|mvn|gradle|dotnet|bash|sh)$/;

/** The field is more often prose than a command, and prose can start with a real program's name. */
export function commandIn(tool: string): ToolCommand | undefined {
  const fence = tool.startsWith('`');
  const line = fence ? commandInSpans(tool) : withoutRemark(tool).trim();
  if (line === undefined) return undefined;
  if (NO_COMMAND.test(line) || (!fence && line.includes('`'))) return undefined;
  const words = line.split(/\s+/);
  const [first = '', second] = words;
  if (!/^[\w.~$/!([{"'@]/.test(first) || DOCUMENT.test(first) || first.endsWith('/')) return undefined;
  if (fence) return { line, isCertain: true };
  if (/^\p{Lu}/u.test(first) && !/[=/.]/.test(first)) return undefined;

  const own = commandsIn(line).flatMap((command) => command.words);
  // A quoted word or a flag's value can be anything.
  const isProse = own.some(
    ({ value, start }, at) =>
      PROSE.test(value) && !/["']/.test(line[start - 1] ?? '') && !own[at - 1]?.value.startsWith('-'),
  );
  if (isProse || own.length === 0) return undefined;
  const hasSyntax = words.slice(0, ENGLISH.test(first) && !/ -\w/.test(line) ? 2 : 4).some((word) => SYNTAX.test(word));
  if (second === undefined || hasSyntax || /\s(?:&&|\|\|?)\s/.test(line) || RUNNER.test(first))
    return { line, isCertain: true };
  return ENGLISH.test(first) || words.length > (first === 'git' ? 2 : 4) ? undefined : { line, isCertain: false };
}

/** Spans that "and" joins must all pass. A sentence that merely starts with code is prose. */
function commandInSpans(text: string): string | undefined {
  const [span, , code = ''] = /^(`+)(.+?)\1(?!`)/.exec(text) ?? [];
  if (span === undefined) return undefined;
  const rest = text.slice(span.length).trim();
  const joint = /^(?:[,;+]|&&|and\b|then\b|\s)+(?=`)/.exec(rest)?.[0];
  if (joint === undefined)
    return /^(?:$|[(.,;:—–-]|(?:in|via|on|from|with|as|for|at|runs?|must)\b)/.test(rest) ? code.trim() : undefined;
  const next = commandIn(rest.slice(joint.length))?.line;
  return next === undefined
    ? code.trim()
    : [code.trim(), next].map((line) => (/[;|]/.test(line) ? `( ${line} )` : line)).join(' && ');
}

/** A remark follows a dash, or stands in brackets where a shell would have none. */
function withoutRemark(tool: string): string {
  const unquoted = tool.replace(/'[^']*'|"[^"]*"/g, (text) => '_'.repeat(text.length));
  const at = unquoted.search(/(?<![|&;!]) \(| [—–] /);
  return at === -1 ? tool : tool.slice(0, at);
}
