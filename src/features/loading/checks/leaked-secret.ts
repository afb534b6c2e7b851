import type { Check } from '../../../core/check.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { leakedSecrets } from '../leaked-secrets.ts';

export const leakedSecret: Check = {
  id: 'leaked-secret',
  category: 'harness',
  summary: 'A harness file holds a credential.',
  explanation: `Scans instruction files and their imports, rules, skills, commands, subagents, settings and MCP configuration, with the judgement that also redacts all output. Output is masked on a doubt; a finding takes a clear instance. The value is never printed, and never tested against its service.

- **error**: a token with its issuer's prefix, or a private key.
- **warning**: a random-looking value that a setting or a sentence calls a password, key or token, in a file that git would share.
- **info**: such a value in sample code, for a service on localhost, or that a person may have made up; or a credential in settings that git ignores or that are the user's own, which is where it belongs.

Placeholders, variable references and the example keys of vendors' documentation are fine.

There is no fix: a credential that was committed stays in history, so it has to be revoked.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await leakedSecrets(context), 'no instruction files');
  },
};
