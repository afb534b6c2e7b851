import { cutTo } from '../../core/text/phrases.ts';
import { printable } from '../../report/printable.ts';
import type { Answer, Session } from './session/session.ts';

/** Claude Code cuts at 10,000 characters, and Codex at about 2,500 tokens. */
const MOST_CHARACTERS = 8000;
const LONGEST_LINE = 600;

/** Empty when there is nothing to say. Codex rejects keys that it does not know. */
export function answerText({ context, messages, hasMovedSkills }: Answer, { event, host }: Session): string {
  // Both hosts hand the reason to the agent, and let it go on.
  if (event === 'stop')
    return context.length > 0 ? `${JSON.stringify({ decision: 'block', reason: fitted(context) })}\n` : '';
  const specific = {
    ...(context.length > 0 && { additionalContext: fitted(context) }),
    ...(hasMovedSkills && host === 'claude' && { reloadSkills: true }),
  };
  const output = {
    ...(messages.length > 0 && { systemMessage: fitted(messages.map((message) => `harness-gc: ${message}`)) }),
    ...(Object.keys(specific).length > 0 && {
      hookSpecificOutput: { hookEventName: event === 'prompt' ? 'UserPromptSubmit' : 'SessionStart', ...specific },
    }),
  };
  return Object.keys(output).length > 0 ? `${JSON.stringify(output)}\n` : '';
}

function fitted(lines: string[]): string {
  const kept: string[] = [];
  let room = MOST_CHARACTERS;
  for (const line of lines) {
    const shown = cutTo(printable(line), LONGEST_LINE);
    room -= shown.length + 1;
    if (room < 0) return [...kept, `(${lines.length - kept.length} more lines were left out.)`].join('\n');
    kept.push(shown);
  }
  return kept.join('\n');
}
