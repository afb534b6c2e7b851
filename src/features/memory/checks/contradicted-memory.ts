import type { Check, CheckContext } from '../../../core/check.ts';
import { addTo } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { quoted } from '../../../core/text/phrases.ts';
import type { Span } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import {
  clashesIn,
  mainInstructionsOf,
  memoryOf,
  type Statement,
  statementsIn,
  statementsOf,
} from '../../loading/index.ts';
import { fieldsOf, isEmpty } from '../format/entry-fields.ts';
import type { Graph } from '../format/memory-graph.ts';
import { graphsOf } from '../notes/graphs.ts';
import { memoryOutcome } from '../notes/outcome.ts';
import { logOf, promotedLine } from '../reflections/log.ts';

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
  const [{ together, files }, main, ofLog, { graphs }] = await Promise.all([
    memoryOf(context),
    mainInstructionsOf(context),
    logStatements(context),
    graphsOf(context),
  ]);
  const withLog = ofLog.length > 0 ? [[...main.flatMap(statementsOf), ...ofLog]] : [];
  const others = [
    ...files.map(statementsOf),
    ...[...together, main].map((group) => group.flatMap(statementsOf)),
    ...graphs.flatMap(graphStatements),
  ];
  const logged = new Set(ofLog);
  const pairs = [...withLog, ...(onlyOfLog ? [] : others)]
    .flatMap(clashesIn)
    .filter(([later]) => !onlyOfLog || logged.has(later));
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

/** A promoted or closed entry has been dealt with. */
async function logStatements(context: CheckContext): Promise<Statement[]> {
  const open = (await logOf(context)).active.filter(({ main }) => !promotedLine(main));
  return open.flatMap((entry) =>
    fieldsOf(entry.main)
      .filter(
        ({ key, value }) =>
          ['surprise', 'proposal', 'improvement', 'constraint', 'decision'].includes(key) && !isEmpty(value),
      )
      .flatMap(({ value, start }) =>
        statementsIn(value, { file: entry.main.file, offset: start, owner: entry, scope: '' }),
      ),
  );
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
