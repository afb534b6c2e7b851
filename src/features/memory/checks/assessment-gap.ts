import type { Check, CheckContext } from '../../../core/check.ts';
import { compareText, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { listFolder } from '../../../core/snapshot/locate.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { isCompound, termsAndPartsOf } from '../../../documents/similarity/terms.ts';
import { isOneTopic, likeness, Topics } from '../../../documents/similarity/topics.ts';
import { ASSESSMENTS, assessmentOrder, type Gap, gapsIn } from '../../../formats/harness-md/assessment.ts';
import { type StandingText, standingTextOf } from '../learning/standing-text.ts';

export const assessmentGap: Check = {
  id: 'assessment-gap',
  category: 'learning',
  summary: 'The newest assessment names a gap that nothing covers.',
  explanation: `Reads \`## Gaps\` in the newest \`assessments/DATE-assessment.md\`.

- **warning**: no live constraint, GC rule or entry of \`AGENTS.md\` has most of the gap's terms. Gaps that an earlier assessment also had come first.

There is no fix.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await assessmentGaps(context), 'no assessments');
  },
};

/** From the newest. */
export function assessmentsOf({ snapshot }: CheckContext): string[] {
  const orderOf = (path: string): string => assessmentOrder(nameOf(path)) ?? '';
  return listFolder(snapshot, ASSESSMENTS)
    .filter(orderOf)
    .sort((a, b) => compareText(orderOf(b), orderOf(a)));
}

async function assessmentGaps(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const paths = assessmentsOf(context);
  const [newest, ...older] = await Promise.all(paths.map((path) => reader.text(path)));
  if (!newest) return { observations: [], files: paths, problems: reader.problems };

  const standing = await standingTextOf(context);
  const earlier = older.flatMap((file) =>
    file ? gapsIn(file).map((gap) => ({ ...gap, day: nameOf(file.path).slice(0, 10) })) : [],
  );
  const gaps = gapsIn(newest).filter(({ title }) => !/^(?:none|no (?:\w+ )?gaps)\b/i.test(title));
  const topics = new Topics<Gap>([...gaps, ...earlier], ({ text }) => text);
  const isSame = (a: Gap, b: Gap): boolean => {
    const titles = likeness(topics.vectorOfText(a.title), topics.vectorOfText(b.title));
    return (
      (titles.terms.length >= 2 && titles.score >= 0.4) ||
      titles.score > 0.99 ||
      isOneTopic(likeness(topics.vectorOf(a), topics.vectorOf(b)))
    );
  };
  const observations = gaps
    .filter((gap) => !standing.some((one) => isAnswerTo(gap, one)))
    .map((gap): Observation => {
      const before = earlier.filter((other) => isSame(gap, other));
      return {
        severity: 'warning',
        ...placeOf(newest, gap),
        message: `no constraint, rule or lesson covers this gap${before.length > 0 ? ', which an earlier assessment also had' : ''}: ${gap.title}`,
        evidence: before.map(({ day, title }) => ({ text: `${day}: ${quoted(title)}` })),
        isUrgent: before.length > 0,
      };
    });
  return { observations, files: paths, problems: reader.problems };
}

/** A long text has any two words somewhere, so most of the gap's terms have to stand in one sentence, or by a name. */
function isAnswerTo({ title }: Gap, { text, terms }: StandingText): boolean {
  const sought = unique(termsAndPartsOf(title)).filter((term) => !isCompound(term));
  const isEnough = (own: Set<string>): boolean =>
    sought.length > 0 &&
    sought.filter((term) => own.has(term)).length >= Math.max(sought.length * 0.66, Math.min(sought.length, 2));
  if (!isEnough(terms)) return false;
  return (text.length < 300 ? [text] : text.split(/(?<=[.!?]) /)).some((sentence) =>
    isEnough(new Set(termsAndPartsOf(sentence))),
  );
}
