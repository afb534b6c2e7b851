import type { Evidence, Observation } from '../../core/finding.ts';
import type { Change, Past } from '../../core/history.ts';
import { isCopyable } from '../../documents/document.ts';
import { placeOf, textFix } from '../../documents/edit.ts';
import { sentenceAround } from '../../documents/sentence.ts';
import { readWording } from '../../documents/wording.ts';
import { heldBefore } from '../engine/authorship.ts';
import { DOUBTS } from '../paths/doubts.ts';
import type { Mention } from './mentions.ts';

/** What history shows about a name that is gone. */
export interface Loss {
  change: Change;
  message: string;
  evidence: Evidence[];
  heir?: string | undefined;
  isHeirSure?: boolean;
  /** Something outside the project may still answer to the name. */
  mayBeForeign?: boolean;
  doubt?: string | undefined;
  /** The file that defined it, if that is gone too. */
  goneWith?: string | undefined;
}

/** Undefined when the text itself says that the name is gone. */
export async function judgeMention(past: Past, mention: Mention, loss: Loss): Promise<Observation | undefined> {
  const { document } = mention;
  const { file } = document.markdown;
  const sentence = sentenceAround(document.markdown, mention);
  const wording = readWording(sentence);
  if (wording.saysGone || /\b(?:old|legacy|former|previous) $/i.test(sentence.before)) return undefined;
  const held = await heldBefore(past, loss.change, document, mention);
  const isUntouched = held === 'line';
  const doubts: [boolean, string][] = [
    [wording.hintsGone, DOUBTS.absence],
    [wording.dated || /\b(?:PR|issue) #\d+ $/.test(sentence.before), DOUBTS.dated],
    [
      document.kind === 'skill' && loss.goneWith !== undefined && file.text.includes(loss.goneWith),
      'this file also names the file that defined it, and may be what installs it',
    ],
    [
      loss.goneWith !== undefined && /\bsubmodule\b/i.test(file.slice(mention.block)),
      'the text speaks of a submodule, whose code is not read',
    ],
    [wording.example && !isUntouched, DOUBTS.example],
    [wording.elsewhere && !isUntouched, DOUBTS.elsewhere],
    [(!isUntouched && loss.mayBeForeign === true) || (held === 'nothing' && isCopyable(document)), DOUBTS.writtenSince],
  ];
  const doubt = loss.doubt ?? doubts.find(([holds]) => holds)?.[1];
  const isProven = isUntouched && !wording.example && !loss.mayBeForeign;
  const { heir, isHeirSure = false } = loss;
  return {
    severity: doubt ? 'info' : isProven ? 'error' : 'warning',
    ...placeOf(file, mention),
    message: loss.message,
    evidence: [...loss.evidence, ...(doubt ? [{ text: `not certain: ${doubt}` }] : [])],
    suggestion: heir,
    fix:
      heir && /^[\w:.-]+$/.test(heir)
        ? textFix(file, [{ span: mention, text: heir }], isHeirSure && isProven && !doubt, [])
        : undefined,
  };
}
