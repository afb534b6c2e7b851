import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { type Client, eventsIn, fieldsOf, jsonIn } from './session.ts';

export const AGENT_CLIENTS: Record<string, Client> = { claude, codex };

/** A command line that the user gave. It may be Claude Code or Codex with other flags. */
export const OWN_AGENT: Pick<Client, 'read'> = {
  read(stdout) {
    const answer = jsonIn(stdout);
    if (fieldsOf(answer).type === 'result') return claude.read(JSON.stringify(answer));
    const types = eventsIn(stdout).map(({ type }) => type);
    if (types.includes('result')) return claude.read(stdout);
    return types.includes('turn.started') ? codex.read(stdout) : { answer };
  },
};
