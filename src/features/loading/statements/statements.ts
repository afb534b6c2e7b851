// The plain statements of files that an agent reads together, and which of them contradict each other.

import { addTo } from '../../../core/collections.ts';
import { memo, memoByName } from '../../../core/memo.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { type Block, keptPart, type Markdown } from '../../../formats/markdown/markdown.ts';
import { type Assertion, assertionsIn, contradict, keyOf, sentencesOf } from './assertions.ts';
import { notesOf } from './notes.ts';

export interface Statement {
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

export function contradictEachOther(a: Markdown, b: Markdown): boolean {
  return clashesIn([a, b].flatMap(statementsOf)).some(([later, earlier]) => later.file !== earlier.file);
}

/** Each statement with the nearest earlier one that it contradicts. */
export function clashesIn(statements: Statement[]): [Statement, Statement][] {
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

export function statementsIn<Place>(text: string, place: Place): (Place & Pick<Statement, 'assertion' | 'sentence'>)[] {
  const sentences = sentencesOf(text);
  // After "If the build fails, …", the next sentence is under that condition too.
  const end = sentences.findIndex((sentence) => /^\W*(?:if|when|for|in|unless|on)\b/i.test(sentence));
  return sentences
    .slice(0, end === -1 ? undefined : end)
    .flatMap((sentence) =>
      assertionsIn(sentence).map((assertion) => ({ ...place, assertion, sentence: sentence.trim() })),
    );
}

export const statementsOf = memo((markdown: Markdown): Statement[] =>
  withoutFile(markdown).map((one) => ({ ...one, file: markdown.file })),
);

const withoutFile = keptPart('statements', (markdown): Omit<Statement, 'file'>[] => {
  const { file } = markdown;
  const words = (block: Block | undefined): string => (block ? file.slice(block) : '');
  const partNamedBy = memoByName((title) => {
    const name = title
      .toLowerCase()
      .replace(/[^\p{L}&_ -]/gu, '')
      .trim();
    return name === '' || GENERAL.test(name) ? [] : name;
  });
  return notesOf(markdown).flatMap(({ block, text, isBullet }) => {
    const lead = isBullet && /:\W{0,3}$|^\*\*.*\*\*$/.test(words(block.lead)) ? words(block.lead) : '';
    const isTurned =
      TURNS_AROUND.test(`${lead} ${words(block.heading)}`) && !/^\W*(?:never|always|do not|don['’]t)\b/i.test(text);
    if (isTurned || /^\W*[❌✗🚫]/u.test(text)) return [];
    const [label = ''] = /^\*\*[^*\n]{1,40}(?::\*\*|\*\*:)(?=\n)/.exec(text) ?? [];
    const titles = [label, lead];
    for (let heading = block.heading; heading && heading.level > 1; heading = heading.heading)
      titles.push(words(heading));
    const scope = titles.flatMap(partNamedBy).join(' < ');
    return statementsIn(text, { offset: block.start, owner: block, scope });
  });
});
