import type { Check, CheckContext } from '../../../core/check.ts';
import { addTo } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import { unlessKnownClean } from '../../../documents/known-clean.ts';
import {
  clashesIn,
  mainInstructionsOf,
  memoryOf,
  type Statement,
  statementsIn,
  statementsOf,
} from '../../loading/index.ts';
import type { Graph } from '../format/memory-graph.ts';
import { graphsOf } from '../notes/graphs.ts';
import { memoryOutcome } from '../notes/outcome.ts';
import { hasLog } from '../reflections/places.ts';

export const contradictedMemory: Check = {
  id: 'contradicted-memory',
  category: 'memory',
  summary: 'An agent is told two things that cannot both hold.',
  explanation: `Reads the same files as \`duplicate-memory\`, and holds open reflections against \`AGENTS.md\` and \`CLAUDE.md\`. It understands plain English sentences only: an order against its ban ("use X", "never use X"), and two values for one setting.

- **warning**: both hold in the same place. The finding quotes both.
- **info**: they stand in different sections, and each may hold only in its own.

A sentence with a condition is passed over, and so is an exception such as "never use X in tests".

There is no fix: a contradiction is always left to a person.`,
  needs: [],

  async find(context) {
    return memoryOutcome(context, await contradictions(context, false));
  },
};

export async function contradictions(context: CheckContext, onlyOfLog: boolean): Promise<Observation[]> {
  const [{ together, files }, main, { graphs }] = await Promise.all([
    memoryOf(context),
    mainInstructionsOf(context),
    graphsOf(context),
  ]);
  const ofLog = hasLog(context) ? await (await import('../reflections/statements.ts')).logStatements(context) : [];
  const withLog = ofLog.length > 0 ? clashesIn([...main.flatMap(statementsOf), ...ofLog]) : [];
  const logged = new Set(ofLog);
  const pairs = onlyOfLog
    ? withLog.filter(([later]) => logged.has(later))
    : [
        ...withLog,
        ...[...files.map((file) => [file]), ...together, main].flatMap((group) =>
          unlessKnownClean(context, 'contradictions', group, () => clashesIn(group.flatMap(statementsOf))),
        ),
        ...graphs.flatMap(graphStatements).flatMap(clashesIn),
      ];
  const found = new Map<string, Observation>();
  for (const [later, earlier] of pairs) {
    const [here = '', there = ''] = [later, earlier].map(({ file, offset }) => file.where(offset));
    const key = [`${here} ${later.sentence}`, `${there} ${earlier.sentence}`].sort().join();
    const isSure =
      later.scope === earlier.scope ||
      (later.scope === '' && isAbsolute(later)) ||
      (earlier.scope === '' && isAbsolute(earlier));
    if (found.has(key)) continue;
    found.set(key, {
      severity: isSure ? 'warning' : 'info',
      ...placeOf(later.file, spanOf(later)),
      subject: later.sentence,
      message: `this contradicts ${there}`,
      evidence: [
        { text: `${here} says ${quoted(later.sentence, 160)}` },
        { text: `${there} says ${quoted(earlier.sentence, 160)}` },
        ...(isSure ? [] : [{ text: 'not certain: each may hold only in its own section' }]),
      ],
    });
  }
  return [...found.values()];
}

/** The sentence, or the rest of the line where it is not written as it was read. */
function spanOf({ file, offset, sentence }: Statement): Span {
  const { end } = file.lineAround(offset);
  const at = file.text.slice(offset, end + sentence.length).indexOf(sentence);
  return at === -1 ? { start: offset, end } : { start: offset + at, end: offset + at + sentence.length };
}

function isAbsolute({ assertion }: Statement): boolean {
  return assertion.kind === 'order' && assertion.isAbsolute;
}

/** An entity's observations are about that entity alone. */
function graphStatements({ file, entities }: Graph): Statement[][] {
  const byName = new Map<string, Statement[]>();
  for (const { name, start, observations } of entities) {
    for (const text of observations) {
      const order = text
        .replace(/^(?:uses|prefers)\b/i, 'use')
        .replace(/^(?:never uses|does not use|doesn['’]t use)\b/i, 'never use');
      for (const statement of statementsIn(order, { file, offset: start, owner: {}, scope: '' }))
        addTo(byName, name, { ...statement, sentence: text });
    }
  }
  return [...byName.values()];
}
