import type { Check, CheckContext } from '../../../core/check.ts';
import { addTo } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { quoted } from '../../../core/text/phrases.ts';
import type { Span, TextFile } from '../../../core/text/text-file.ts';
import { placeOf } from '../../../documents/edit.ts';
import type { Block, Markdown } from '../../../formats/markdown/markdown.ts';
import { mainInstructionsOf, memoryOf } from '../../loading/index.ts';
import { fieldsOf, isEmpty } from '../format/entry-fields.ts';
import type { Graph } from '../format/memory-graph.ts';
import { type Assertion, assertionsIn, contradict, keyOf, sentencesOf } from '../notes/assertions.ts';
import { graphsOf } from '../notes/graphs.ts';
import { notesOf } from '../notes/notes.ts';
import { memoryOutcome } from '../notes/outcome.ts';
import { logOf, promotedLine } from '../reflections/log.ts';

interface Statement {
  assertion: Assertion;
  sentence: string;
  file: TextFile;
  offset: number;
  /** Statements of one owner, such as one entry or one paragraph, qualify each other. */
  owner: object;
  /** The section that it holds in. Empty where it holds everywhere. */
  scope: string;
}

const MOST_RIVALS = 20;
const TURNS_AROUND =
  /❌|✗|🚫|\b(?:never|don['’]t|do not|avoid|bad|wrong|anti-?patterns?|forbidden|prohibited|mistakes?|examples?|before|instead|if|when|unless|options?)\b/i;
/** Headings that name a kind of advice, and not a part of the project. */
const GENERAL =
  /^(?:(?:general|core|key|important|critical|project|code|coding|development|other|more|and|&|rules?|guidelines?|conventions?|style|standards?|gotchas?|notes?|learnings?|lessons?|learned|memory|preferences?|instructions?|tools?|tooling|workflows?|git|commands?|set-?up|settings?|config\w*|decisions?|arch_decisions|design_decisions|test_strategy|test(?:s|ing)?|dependencies|packages?|package management|build|formatting|practices|best|always|do|later|misc\w*)(?: |$))+$/;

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

export function contradictEachOther(a: Markdown, b: Markdown): boolean {
  return clashesIn([a, b].flatMap(statementsOf)).some(([later, earlier]) => later.file !== earlier.file);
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

/** Each statement with the nearest earlier one that it contradicts. */
function clashesIn(statements: Statement[]): [Statement, Statement][] {
  const byKey = new Map<string, Statement[]>();
  const clashes: [Statement, Statement][] = [];
  for (const statement of statements) {
    const { assertion, owner, scope } = statement;
    const rivals = (byKey.get(keyOf(assertion))?.slice(-MOST_RIVALS) ?? []).filter(
      (other) => other.owner !== owner && contradict(assertion, other.assertion),
    );
    const rival = rivals.findLast((other) => other.scope === scope) ?? rivals.at(-1);
    if (rival) clashes.push([statement, rival]);
    addTo(byKey, keyOf(assertion), statement);
  }
  // A sentence that occurs with many different values lists things, such as the ports of several services.
  const isList = memo(
    (same: Statement[]) =>
      new Set(same.map(({ assertion }) => (assertion.kind === 'setting' ? assertion.value : ''))).size > 3,
  );
  return clashes.filter(([{ assertion }]) => !isList(byKey.get(keyOf(assertion)) ?? []));
}

function statementsIn(text: string, place: Omit<Statement, 'assertion' | 'sentence'>): Statement[] {
  const sentences = sentencesOf(text);
  // After "If the build fails, …", the next sentence is under that condition too.
  const end = sentences.findIndex((sentence) => /^\W*(?:if|when|for|in|unless|on)\b/i.test(sentence));
  return sentences
    .slice(0, end === -1 ? undefined : end)
    .flatMap((sentence) =>
      assertionsIn(sentence).map((assertion) => ({ ...place, assertion, sentence: sentence.trim() })),
    );
}

const statementsOf = memo((markdown: Markdown): Statement[] => {
  const { file } = markdown;
  const words = (block: Block | undefined): string => (block ? file.slice(block) : '');
  return notesOf(markdown).flatMap(({ block, text, isBullet }) => {
    const lead = isBullet && /:\W{0,3}$|^\*\*.*\*\*$/.test(words(block.lead)) ? words(block.lead) : '';
    const isTurned =
      TURNS_AROUND.test(`${lead} ${words(block.heading)}`) && !/^\W*(?:never|always|do not|don['’]t)\b/i.test(text);
    if (isTurned || /^\W*[❌✗🚫]/u.test(text)) return [];
    const [label = ''] = /^\*\*[^*\n]{1,40}(?::\*\*|\*\*:)(?=\n)/.exec(text) ?? [];
    const titles = [label, lead];
    for (let heading = block.heading; heading && heading.level > 1; heading = heading.heading)
      titles.push(words(heading));
    const scope = titles
      .map((title) =>
        title
          .toLowerCase()
          .replace(/[^\p{L}&_ -]/gu, '')
          .trim(),
      )
      .filter((title) => title !== '' && !GENERAL.test(title))
      .join(' < ');
    return statementsIn(text, { file, offset: block.start, owner: block, scope });
  });
});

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
