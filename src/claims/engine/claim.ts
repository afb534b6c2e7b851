import type { Subject } from '../../core/by-content/by-content.ts';
import type { CheckContext } from '../../core/check.ts';
import type { Evidence } from '../../core/finding.ts';
import type { Change } from '../../core/history.ts';
import type { Premise } from '../../core/plan/plan.ts';
import type { Span } from '../../core/text/text-file.ts';
import type { Cue } from '../../documents/cues.ts';
import type { Document } from '../../documents/document.ts';
import type { Replacement } from '../../documents/edit.ts';
import type { Block } from '../../formats/markdown/markdown.ts';
import type { World } from './world.ts';

/** Something that a document says about the project. The span covers the words that a finding marks. */
export interface Claim extends Span {
  document: Document;
  block: Block;
  /** The inline code around it. */
  code?: Span | undefined;
  /** The text of the link whose target it is. */
  label?: Span | undefined;
}

type Awaitable<Value> = Value | Promise<Value>;

/** A kind finds its claims and tests them. It neither walks through history, nor reads the wording, nor grades. */
export interface ClaimKind<Own extends Claim> {
  extract(document: Document, context: CheckContext): Awaitable<Own[]>;
  /** The same test for today's files and for old ones. Undefined when the files do not tell. */
  holds(claim: Own, world: World): Promise<boolean | undefined>;
  /** For work that all the false claims share. They are then judged a part at a time. */
  prepare?(untrue: Own[]): Promise<unknown>;
  /** For a claim that is false today: where its truth was kept. */
  sources(claim: Own, context: CheckContext): Awaitable<Sources>;
  /** Undefined when a closer look shows that nothing is wrong. `broke` is undefined if the claim never held. */
  describe(claim: Own, broke: Break | undefined, context: CheckContext): Awaitable<Fault | undefined>;
  /**
   * All that `holds` takes from a claim, if in an old world it reads nothing but the sources. The search of history is
   * then made once, and not in each run.
   */
  subjectOf?(claim: Own): Awaitable<Subject>;
  /** Only a claim that held while the document made it counts, so older history is not read. */
  needsProof?: boolean;
  /** Most of what it extracts never held. Samples of the whole history, which claims share, show that most cheaply. */
  isMostlyUntrue?: boolean;
  /** The truth can move to such a file, as a function does. The search follows it there. */
  mayMoveTo?(path: string): boolean;
  /** False if the judged change cannot have broken a claim of this document, which it left alone. That spares `extract`. */
  mayBeBrokenIn?(document: Document, context: CheckContext): Promise<boolean>;
  /** False if the judged change cannot have broken this claim, which it left standing. That spares `holds`. */
  mayBeBroken?(claim: Own, context: CheckContext): Promise<boolean>;
}

export type Sources =
  | {
      /** The files whose change could alter the answer. With a final `/`, everything in that folder. */
      paths: string[];
      /** Any one of the files can make the claim hold, so each is searched by itself. That keeps many files cheap. */
      isOneEnough?: boolean;
      /** A change just before which the claim is known to have held. */
      heldBefore?: Change;
    }
  /** The log itself names the change, as it does for a deleted file. `files` are those in which it did that. */
  | { brokenBy: Change; files?: string[] };

/**
 * What the document had to do with the break.
 * - `untouched`: the very line stood there while the claim held, and nobody has edited it since.
 * - `edited`: the claim stood there while it held, and its line was edited later.
 * - `late`: it was written after the break.
 */
export type Story = 'untouched' | 'edited' | 'late';

/** How a judged change made a claim false: it `broke` one that stands, `wrote` a false one, or `repeated` an old fault. */
export type Blame = 'broke' | 'wrote' | 'repeated';

/**
 * What structure and history say of a false claim, in any language. Each is a row of the grading table. The engine finds
 * `account`, `told` and `broughtIn`. A kind names one of the others, each a class that was often false in blind samples:
 * - `alone`: it never held, and neither a near twin nor its neighbours show that the text is about this project.
 * - `inPassing`: it stands in running text, and only history can show that the text meant this very thing.
 * - `loose`: code or projects can have such a name in ways that no search sees.
 */
export type Circumstance = 'account' | 'told' | 'broughtIn' | 'alone' | 'inPassing' | 'loose';

/** The last change that made a claim false. */
export interface Break {
  change: Change;
  before: World;
  after: World;
  story: Story;
  /** The judged change did it, and left the statement standing. */
  isProven?: boolean;
}

/** What is wrong with a claim. */
export interface Fault {
  message: string;
  /** What the breaking change did, as in "removed from a.ts". The engine adds the commit. */
  verb?: string;
  /** The file or folder in which it did that, if that is not the first of the sources. */
  changed?: string | undefined;
  /** More evidence, after that of the break. */
  evidence?: Evidence[];
  /** What the finding marks, if that is not the claim. */
  span?: Span;
  repair?: Repair | undefined;
  /** The grade of a claim that history does not show to have held when it was written. By default, silence. */
  withoutProof?: 'warning' | 'info' | undefined;
  /** History alone does not make it an error, since something outside the project may make it true. A judged change does. */
  isNeverError?: boolean;
  /** Not even a judged change makes it an error: the text is only incomplete, or only a reader can tell that it is false. */
  isAdvisory?: boolean;
  /** Its writer may mean it as it stands, as with a file that is yet to come. Writing it does not fail a judged change. */
  mayBeMeant?: boolean;
  /** A reason in the files why it is only a possibility. It completes "not certain: …". */
  doubt?: string | undefined;
  circumstance?: Circumstance | undefined;
  /** Cues that the structure gives, such as a command that creates the file. They join those of the wording. */
  cues?: Cue[];
  /** Cues of the wording that cannot be about this claim. */
  ignoredCues?: Cue[] | 'all';
  /** Cues that explain even an untouched claim, as "create" does for a folder and not for one source file. */
  decisiveCues?: Cue[];
  /** How large the fault is, such as the number of members that a list lacks. */
  size?: number;
  /** A sentence that all findings with one cause share. */
  cause?: string | undefined;
}

export interface Repair {
  /** What should stand in place of the marked words. */
  text: string;
  /**
   * - `verified`: the content was followed to exactly one present name. The fix can be safe.
   * - `likely`: history or a manifest points to it. The fix is for review.
   * - `guess`: only the names are alike. It is a suggestion, and no fix.
   */
  basis: 'verified' | 'likely' | 'guess';
  /** The edits, if they are not just `text` in place of the marked words. With none, there is no fix. */
  edits?: Replacement[];
  premises?: Premise[];
  /** The claim leads into this tree, as a link does, even if the words around it name another place. */
  leadsHere?: boolean;
  /** It is a fix only for an error, or for what the judged change broke. Otherwise the text may mean another thing. */
  needsProof?: boolean;
}
