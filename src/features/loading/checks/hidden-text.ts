import type { Check } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { amount } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { agentTextsOf } from '../text/agent-texts.ts';
import { type Invisible, invisibleIn, MAY_HIDE } from '../text/invisible.ts';

const EFFECTS: Record<Invisible['kind'], string> = {
  tags: 'the agent reads text that a reviewer cannot see',
  selectors: 'the agent gets data that a reviewer cannot see',
  'zero-width': 'the agent gets data that a reviewer cannot see',
  direction: 'a reviewer sees the text in another order than the agent does',
};

export const hiddenText: Check = {
  id: 'hidden-text',
  category: 'harness',
  summary: 'A file that agents read has invisible characters that hide text from a reviewer.',
  explanation: `Reads instructions, rules, skills and settings, also those that were installed from elsewhere.

- **error**: Unicode tag characters spell out text. The finding quotes it.
- **warning**: there is a row of zero-width characters or of variation selectors, or a mark that reverses text where no right-to-left script is near.

The joiners, selectors and marks that emoji, flags and scripts such as Persian or Hindi need are not reported, nor is a stray zero-width space.

The fix, for review, removes the characters.`,
  needs: [],

  async find(context) {
    const files = await agentTextsOf(context);
    const observations = files.filter(({ text }) => MAY_HIDE.test(text)).flatMap(judge);
    return outcomeInScope(
      context,
      { observations, files: files.map(({ path }) => path), problems: [] },
      'no agent files',
    );
  },
};

function judge(file: TextFile): Observation[] {
  return [...groupBy(invisibleIn(file.text), ({ kind }) => kind)].map(([kind, runs]): Observation => {
    const [first = { start: 0, end: 0 }] = runs;
    const count = runs.reduce((sum, run) => sum + [...file.slice(run)].length, 0);
    const spelled = runs.map((run) => run.spelled).join('');
    return {
      severity: spelled === '' ? 'warning' : 'error',
      ...placeOf(file, first),
      subject: `U+${file.text.codePointAt(first.start)?.toString(16).toUpperCase()}`,
      message: `this file has ${amount(count, 'invisible character')}, so ${EFFECTS[kind]}`,
      evidence: spelled === '' ? [] : [{ text: `they spell ${quoted(spelled)}` }],
      isUrgent: true,
      fix: textFix(
        file,
        runs.map((span) => ({ span, text: '' })),
        false,
        [],
      ),
    };
  });
}
