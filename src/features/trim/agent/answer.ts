// An answer is untrusted. It can pick sections, hold lines back and word one sentence. It has no way to drop or change a line.

import { groupBy, inBatches } from '../../../core/collections.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { hasUnknownSecret } from '../../../core/secrets/unknown.ts';
import { amount, cutTo, oneLine } from '../../../core/text/phrases.ts';
import { quoted, shortened } from '../../../core/text/quoting.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { type AgentOptions, type Asked, loadReview } from '../../review/index.ts';
import type { Candidate } from '../judge/survey.ts';
import { type Choice, type Decision, decide, kept, RELEASES } from '../judge/verdict.ts';
import { PAGE } from '../move/pointer.ts';
import { candidateWith, type Trim } from '../trim.ts';
import { openCandidates, TRIM_SCHEMA, trimBriefOf } from './brief.ts';

export interface Answered {
  decisions: Decision[];
  /** How many sections got a verdict that could be used. */
  accepted: number;
  dropped: { section: string; reason: string }[];
}

const LONGEST_POINTER = 240;
/** Such as `setup.sh` or `www.example.com`, which need no backticks to be run or fetched. */
const FILE_OR_HOST = /[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b/gi;
/** What to keep depends on the rest of the file, so a request holds a usual file whole. */
const TOKENS_PER_REQUEST = 12_000;

/** A section with no usable answer is kept. */
export function verifyChoices({ candidates, sources }: Trim, items: unknown[]): Answered {
  const dropped: Answered['dropped'] = [];
  const chosen = new Map<Candidate, Decision>();
  for (const [candidate, own] of groupBy(items, (item) => candidateWith(candidates, textAt(item, 'id')))) {
    for (const item of own) {
      const drop = (reason: string): number => dropped.push({ section: cutTo(redact(textAt(item, 'id')), 20), reason });
      const choice = !candidate
        ? 'no section has this id; it may have changed since'
        : own.length > 1
          ? 'it is answered more than once'
          : choiceOf(candidate, item);
      if (typeof choice === 'string') drop(choice);
      else if (candidate && valueAt(item, 'verdict') === 'keep') chosen.set(candidate, kept(candidate, choice.reason));
      else if (candidate) chosen.set(candidate, decide(candidate, sources, choice));
    }
  }
  const unanswered = (candidate: Candidate): Decision => {
    const own = decide(candidate, sources);
    return own.moving.size > 0 ? kept(candidate, 'the model did not pick it') : own;
  };
  return { decisions: candidates.map((one) => chosen.get(one) ?? unanswered(one)), accepted: chosen.size, dropped };
}

/** What an item of an answer asks for, or the reason why it cannot be used. */
function choiceOf({ section }: Candidate, item: unknown): Choice | string {
  const { file } = section.markdown;
  const verdict = valueAt(item, 'verdict');
  if (verdict !== 'keep' && verdict !== 'move') return 'its verdict is neither "keep" nor "move"';
  const reason = shortened(textAt(item, 'reason'), 80) || "the model's choice";
  if (verdict === 'keep') return { releases: [], reason };
  const pointer = textAt(item, 'pointer').trim() || undefined;
  const fault =
    pointer &&
    faultOfPointer(
      pointer,
      file.slice(section),
      (text) => file.encode(text).length === Buffer.byteLength(text) || file.encode(' ').length > 1,
    );
  if (fault) return `its pointer ${fault}`;
  const given = valueAt(item, 'keep') ?? [];
  if (!Array.isArray(given) || given.some((quote) => typeof quote !== 'string'))
    return '"keep" is no list of quotations';
  const holding = listOf(given).map((quote) => {
    const words = oneLine(String(quote));
    // A quotation may run on from one piece into the next.
    const pieces = section.pieces.filter(
      (piece) => oneLine(file.slice(piece)).includes(words) || words.includes(oneLine(file.slice(piece))),
    );
    return { words, pieces };
  });
  const missing = holding.find(({ words, pieces }) => words === '' || pieces.length === 0);
  if (missing) return `${quoted(missing.words, 60)} is to stay, and is not in it`;
  const withRules = valueAt(item, 'withRules') === true;
  const keeps = holding.flatMap(({ pieces }) => pieces);
  return { reason, pointer, keeps, releases: withRules ? RELEASES.withRules : RELEASES.plain };
}

/** The pointer goes into every session, so it may bring nothing in that the section did not have. */
function faultOfPointer(pointer: string, section: string, fitsEncoding: (text: string) => boolean): string | undefined {
  if (pointer.split(PAGE).length !== 2) return `does not have ${PAGE} once`;
  if (pointer.length > LONGEST_POINTER || /[\p{C}\p{Zl}\p{Zp}]/u.test(pointer))
    return `is not one line of at most ${LONGEST_POINTER} characters`;
  const prose = pointer.replace(/`[^`]+`/g, 'code');
  if (/[@<>[\]`|\\]|:\/\/|^(?:[#*+=~_-]|\d+[.)])/.test(prose) || /[\w/.!(]\{page\}|\{page\}[\w/]/.test(prose))
    return 'is no plain sentence';
  const code = [...pointer.matchAll(/`([^`]+)`/g)].map(([, words = '']) => words);
  const foreign = [...code, ...(prose.match(FILE_OR_HOST) ?? [])].find((words) => !section.includes(words));
  if (foreign) return `has ${quoted(foreign, 40)}, which the section does not`;
  if (redact(pointer) !== pointer || hasUnknownSecret(pointer)) return 'may hold a secret';
  return fitsEncoding(pointer) ? undefined : "has letters that the file's encoding lacks";
}

export async function chooseByAgent(trim: Trim, options: AgentOptions): Promise<Answered & Asked> {
  const { askAll, KeptAnswers } = await loadReview();
  const answers = new KeptAnswers(trim.project, options);
  const items: unknown[] = [];
  const requests = inBatches(openCandidates(trim), ({ section }) => section.tokens, TOKENS_PER_REQUEST);
  const open = requests.filter((some) => {
    const earlier = answers.read(trimBriefOf(some));
    items.push(...listOf(earlier));
    return earlier === undefined;
  });
  const questions = open.map((some) => ({
    prompt: trimBriefOf(some),
    about: some[0]?.section.markdown.file.where(some[0].section.start) ?? '',
    async take(answer: unknown[]): Promise<void> {
      items.push(...answer);
      if (verifyChoices(trim, answer).accepted > 0) answers.write(trimBriefOf(some), answer);
    },
  }));
  const asked = await askAll(trim.project, options, {
    what: amount(open.flat().length, 'section'),
    schema: TRIM_SCHEMA,
    questions,
  });
  return { ...verifyChoices(trim, items), ...asked };
}
