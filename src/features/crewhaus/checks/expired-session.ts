import type { Check } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import { childOf, parentOf } from '../../../core/paths.ts';

export const expiredSession: Check = {
  id: 'expired-session',
  category: 'memory',
  summary: 'A stored session is older than its retention policy allows.',
  explanation: `It judges exactly as \`harness-gc retention sweep\` does, by the time of a session's newest file.

- **warning**: a session in \`.crewhaus/sessions\` is past the limit of \`retention.json\`, is not pinned, and no audit window is open.
- **warning**, with \`--user\`: a transcript of Claude Code or Codex is past the limit that you have set.

There is no fix, since \`fix\` deletes no session. The check fails if the policy cannot be understood.`,
  needs: ['working-tree'],

  async find(context) {
    const { snapshot, policy } = context;
    const harnesses = unique(['', ...snapshot.paths.named('crewhaus.yaml').map(parentOf)]).filter((folder) =>
      snapshot.entry(childOf(folder, '.crewhaus')),
    );
    if (harnesses.length === 0 && !policy.transcripts.claude && !policy.transcripts.codex)
      return { observations: [], files: [], skipped: 'no sessions with a retention limit' };
    return (await import('../retention/expired.ts')).expiredSessions(context, harnesses);
  },
};
