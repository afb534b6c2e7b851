import type { CheckContext } from '../../../core/check.ts';
import { groupBy, inBatches, unique } from '../../../core/collections.ts';
import type { Finding } from '../../../core/finding.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import type { Project } from '../../../engine/project.ts';
import { type AgentOptions, type Asked, askAll, KeptAnswers, type Question } from '../agent.ts';
import { EDITS_SCHEMA, mendingBriefOf, partOfBrief, type Repairable } from './brief.ts';

/** About 8,000 tokens. A longer request costs more than its budget, and gets less care. */
const MOST_CHARACTERS = 32_000;

/** The same request gets the kept answer, so `--execute` applies what its preview showed. */
export async function editsByAgent(
  project: Project,
  repairables: Repairable[],
  options: AgentOptions,
): Promise<Asked & { items: unknown[]; forgetUnless(mended: Finding[]): void }> {
  const kept = new KeptAnswers(project, options);
  const answers = new Map<Repairable[], unknown[]>();
  const questions: Question[] = [];
  const prompts = new Map<Repairable[], string>();
  const requests = await inRequests(project.context, repairables);
  for (const own of requests) {
    const prompt = await mendingBriefOf(project.context, own);
    prompts.set(own, prompt);
    const earlier = kept.read(prompt);
    const take = async (items: unknown[]): Promise<void> => {
      answers.set(own, items);
      kept.write(prompt, items);
    };
    if (Array.isArray(earlier)) answers.set(own, earlier);
    else questions.push({ prompt, about: own[0]?.passage.document.path ?? '', take });
  }
  const files = unique(questions.map(({ about }) => about));
  const passages = requests.filter((own) => !answers.has(own)).flat();
  const what = `${amount(passages.length, 'passage')} of ${listed(files, 3)}, with their findings and parts of commits,`;
  const asked = await askAll(project, options, { what, schema: EDITS_SCHEMA, questions });
  return {
    ...asked,
    items: requests.flatMap((own) => answers.get(own) ?? []),
    // An answer whose every edit was dropped must not stand in the way of a second try.
    forgetUnless(mended) {
      const ids = new Set(mended.map(({ id }) => id));
      for (const [own, prompt] of prompts)
        if (answers.get(own)?.length && !own.some(({ findings }) => findings.some(({ id }) => ids.has(id))))
          kept.write(prompt, null);
    },
  };
}

/** One for each file, or several for a file with much to mend. */
async function inRequests(context: CheckContext, repairables: Repairable[]): Promise<Repairable[][]> {
  const sizes = new Map<Repairable, number>();
  for (const one of repairables) sizes.set(one, (await partOfBrief(context, one)).length);
  const byFile = groupBy(repairables, ({ passage }) => passage.document);
  return [...byFile.values()].flatMap((own) => inBatches(own, (one) => sizes.get(one) ?? 0, MOST_CHARACTERS));
}
