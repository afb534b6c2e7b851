import { groupBy } from '../../../core/collections.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import type { Project } from '../../../engine/project.ts';
import { type AgentOptions, type Asked, askAll, KeptAnswers, type Question } from '../agent.ts';
import { EDITS_SCHEMA, mendingBriefOf, type Repairable } from './brief.ts';

/** One request for each file. The same brief gets the kept answer, so `--execute` applies what its preview showed. */
export async function editsByAgent(
  project: Project,
  repairables: Repairable[],
  options: AgentOptions,
): Promise<Asked & { items: unknown[] }> {
  const kept = new KeptAnswers(project, options);
  const answers = new Map<string, unknown[]>();
  const questions: Question[] = [];
  const byFile = groupBy(repairables, ({ passage }) => passage.document.path);
  for (const [file, own] of byFile) {
    const prompt = await mendingBriefOf(project.context, own);
    const earlier = kept.read(prompt);
    const take = async (items: unknown[]): Promise<void> => {
      answers.set(file, items);
      kept.write(prompt, items);
    };
    if (Array.isArray(earlier)) answers.set(file, earlier);
    else questions.push({ prompt, about: file, take });
  }
  const files = questions.map(({ about }) => about);
  const passages = files.flatMap((file) => byFile.get(file) ?? []);
  const what = `${amount(passages.length, 'passage')} of ${listed(files, 3)}, with their findings and parts of commits,`;
  const asked = await askAll(project, options, { what, schema: EDITS_SCHEMA, questions });
  return { ...asked, items: [...byFile.keys()].flatMap((file) => answers.get(file) ?? []) };
}
