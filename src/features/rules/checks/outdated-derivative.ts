import type { Check } from '../../../core/check.ts';

export const outdatedDerivative: Check = {
  id: 'outdated-derivative',
  category: 'schedule',
  summary: 'A source was committed after the file that is made from it.',
  explanation: `Compares commits and their text, never modification times. It knows these pairs:

- \`ONBOARDING.md\`, made from \`HARNESS.md\`, \`AGENTS.md\` and \`REFLECTION_LOG.md\`, or from those of them that it or its rule names.
- The rules of Cursor, Copilot and Windsurf, made from \`HARNESS.md\`, if they say so or the rule "Convention file sync" does.
- \`commands/NAME.md\` and \`.github/prompts/NAME.prompt.md\`, each made from the other.
- A record in \`docs/superpowers/objections\`, made from its spec.

It reports:

- **warning**: a source says something else than it did when the file was last committed. White space and the \`Status\` of \`HARNESS.md\` do not count, nor do its GC rules for a host's rules.
- **warning**: a host's rules name most of the live constraints, but not all.

A file with uncommitted changes is taken to be in the mending. There is no fix.`,
  needs: ['history'],

  async find(context) {
    const { CONVENTION_FILES, OBJECTION_RECORDS, ONBOARDING, PROMPTS } = await import('../schedule/derivations.ts');
    const { outdatedDerivatives } = await import('../schedule/outdated.ts');
    return outdatedDerivatives(
      context,
      [ONBOARDING, CONVENTION_FILES, PROMPTS, OBJECTION_RECORDS],
      'no file that is made from another',
    );
  },
};
