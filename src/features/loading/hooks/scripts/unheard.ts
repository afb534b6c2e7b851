import { nameOf } from '../../../../core/paths.ts';
import { literal } from '../../../../core/text/pattern.ts';
import { ANSWERS } from '../../../../formats/hosts/hook-protocol.ts';
import { HOSTS } from '../../../../formats/hosts/hosts.ts';
import { type Program, placesOf, type Remark } from './program.ts';

/** Words of the shell, and programs that change nothing. */
const ONLY_TALKS =
  /^(?:echo|printf|cat|jq|grep|head|tr|cut|basename|dirname|read|test|set|true|exit|if|then|elif|else|fi|case|esac|in|\[\[?|\]\]?|[{}!:])$/;

/** A hook whose whole work is to print a plain reminder, on an event where nobody is shown it. */
export function unheardText({ own, has, group, hookFile, isWhole, started }: Program): Remark | undefined {
  if (!ANSWERS[hookFile.host.id] || !/^(?:Pre|Post)ToolUse$/.test(group.event) || !isWhole) return undefined;
  if (own.some(({ language }) => language !== 'shell') || has(/\bexit +[^0\s]|\{\s*\\?"|\bjq +-\w*n|`|<</))
    return undefined;
  const code = own
    .map((one) =>
      started.reduce(
        (rest, { launch }) =>
          rest.replace(new RegExp(String.raw`(?:\b(?:ba)?sh +)?\S*${literal(nameOf(launch.script ?? ''))}"?`), ''),
        one.text,
      ),
    )
    .join('\n');
  // What a string holds is no command, but for a `$(…)`.
  const bare = code.replace(/'[^']*'|"(?:\\.|[^"\\])*"/g, (string) =>
    string.startsWith('"') && string.includes('$(') ? string.slice(1, -1) : 'x',
  );
  const commands = bare
    .replace(/2>(?:&1| ?\/dev\/null)|\[\[.*?\]\]|^[ \t]*[^\s()]+\)/gm, '')
    .split(/[\n;&|()]|\b(?:if|then|elif|else)\b/)
    .flatMap((command) => command.replace(/^\s*\w+=\S*/, '').match(/\S+/)?.[0] ?? []);
  if (bare.includes('>') || !commands.every((name) => ONLY_TALKS.test(name))) return undefined;
  const [place] = placesOf(own, /\b(echo) +["'][^"'$\n]*\p{L}{2}[^"'\n]* [^"'\n]*["'][ \t]*(?:$|;|&&|\|\|)/mu);
  return (
    place && {
      ...place,
      severity: 'warning',
      message: `only prints plain text, which ${HOSTS[hookFile.host.id].name} does not pass on to the agent`,
      reason: 'on this event it takes JSON with additionalContext in hookSpecificOutput, or stderr with exit status 2',
    }
  );
}
