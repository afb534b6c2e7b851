import { HOOK_HOSTS, type HookHost } from '../../../formats/hosts/hook-hosts.ts';

export interface DeadMatcher {
  /** The whole matcher, or the one alternative that is dead. */
  part: string;
  isWhole: boolean;
  reason: string;
  meant?: string | undefined;
}

const NAMES_ONLY = /^[\w\- ,|]+$/;
const LONGEST_TRIED = 200;

/** Tools come and go, so an unknown name passes. Only what no tool's name could ever match is dead. */
export function findDeadMatcher(host: HookHost, event: string, matcher: string): DeadMatcher | undefined {
  const sources = Object.hasOwn(host.sources, event) ? host.sources[event] : undefined;
  if (matcher.trim() === '' || matcher === '*' || (!sources && !host.toolEvents.includes(event))) return undefined;
  const isList = host.id === 'claude' && NAMES_ONLY.test(matcher);
  const parts = isList
    ? matcher
        .split(/\s*[|,]\s*/)
        .map((part) => part.trim())
        .filter(Boolean)
    : alternativesOf(matcher);
  if (!isList && !compile(matcher)) {
    const reason = isPermissionRule(host, parts[0] ?? '') ? RULE_REASON : 'it is no valid regular expression';
    return { part: matcher, isWhole: true, reason };
  }
  const dead = parts.flatMap(
    (part) => (sources ? deadSource(event, sources, part, isList) : deadTool(host, part, isList)) ?? [],
  );
  const [first] = dead;
  if (!first) return undefined;
  if (dead.length === parts.length)
    return { ...first, part: matcher, isWhole: true, meant: parts.length === 1 ? first.meant : undefined };
  // A list often holds the names of several hosts' tools, on purpose.
  return dead.find(({ reason, part }) => reason === RULE_REASON || part.startsWith('mcp__'));
}

const RULE_REASON = "a matcher is tested against the tool's name alone, never against its input";

function deadSource(event: string, sources: string[], part: string, isList: boolean): DeadMatcher | undefined {
  const pattern = isList ? undefined : compile(part);
  if (isList ? sources.includes(part) : !pattern || !isCheap(part) || sources.some((source) => pattern.test(source)))
    return undefined;
  const meant = sources.find((source) => source === part.toLowerCase());
  return { part, isWhole: false, reason: `on ${event} it is tested against ${sources.join(', ')}`, meant };
}

function deadTool(host: HookHost, part: string, isList: boolean): DeadMatcher | undefined {
  const dead = (reason: string, meant?: string): DeadMatcher => ({ part, isWhole: false, reason, meant });
  if (isPermissionRule(host, part) || needsForeignCharacter(part)) return dead(RULE_REASON);
  if (isList && /^mcp__(?:(?!__).)+(?:__)?$/.test(part)) {
    return dead(
      'without a wildcard it must be the whole name of a tool, and this names only a server',
      `${part.replace(/__$/, '')}__.*`,
    );
  }
  const inOtherCase =
    host.id === 'claude'
      ? host.tools.find((tool) => tool !== part && tool.toLowerCase() === part.toLowerCase())
      : undefined;
  if (inOtherCase) return dead('letter case counts in the names of tools', inOtherCase);
  return host.id === 'gemini' && HOOK_HOSTS.claude.tools.includes(part)
    ? dead('that is the name of a tool in Claude Code')
    : undefined;
}

/** `Bash(git push:*)`. With `Bash(Output)?` the group is optional, and with `Task(Create|Update)` it ends a name. */
function isPermissionRule({ tools }: HookHost, part: string): boolean {
  const [, tool = '', input = ''] = /^(\w+)\\?\((.+)\)$/.exec(part) ?? [];
  return tools.includes(tool) && !/^(?:\?:)?(?:[A-Z]\w*|\.\*|\|)+$/.test(input);
}

/** A space, quote, slash, colon or literal dot, outside every group and class, and not optional. */
function needsForeignCharacter(part: string): boolean {
  const outer = part.replace(/\[[^\]]*\]|(?<!\\)\(.*\)/g, '_');
  return /(?:[ "'/:=]|\\\.)(?![?*]|\{0)/.test(outer.trim());
}

function alternativesOf(pattern: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const piece of pattern.match(/\\.|\[[^\]]*\]|[\s\S]/g) ?? []) {
    depth += Number(piece === '(') - Number(piece === ')');
    if (piece === '|' && depth === 0) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

/** The pattern is the repository's. Against a word of a few letters, only a long run of quantifiers can take long. */
function isCheap(pattern: string): boolean {
  return pattern.length <= LONGEST_TRIED && pattern.split(/[*+?{]/).length <= 4;
}

function compile(pattern: string): RegExp | undefined {
  try {
    // Other dialects start with their flags.
    return new RegExp(pattern.replace(/^\(\?i\)/, ''), pattern.startsWith('(?i)') ? 'i' : '');
  } catch {
    return undefined;
  }
}
