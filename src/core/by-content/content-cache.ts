import type { KeptValues } from '../check.ts';
import { shortDigest } from '../digest.ts';
import { AbsentWords } from './absent-words.ts';
import type { Absences, ByContent, Numbers, Parts, Subject } from './by-content.ts';
import { Rows } from './rows.ts';
import { SealedParts } from './sealed-parts.ts';

/** Room for a few branches and worktrees, and for old versions. */
const ROWS = { perFile: 3, besides: 10_000 };

/** Each of its entries is read when it is first needed. */
export class ContentCache implements ByContent {
  private results: Rows<Numbers> | undefined;
  private parts: SealedParts | undefined;
  private words: AbsentWords | undefined;

  /** Nothing is saved unless all that was read `isReliable`. */
  constructor(
    private readonly kept: KeptValues,
    private readonly isReliable: () => boolean,
  ) {}

  recall<Result extends Numbers | undefined>(subject: Subject, compute: () => Result): Result {
    const key = keyOf(subject);
    const known = this.known<Result>(key);
    return known === undefined ? this.learn(key, compute()) : known;
  }

  readonly recallAsync = async <Result extends Numbers | undefined>(
    subject: Subject,
    compute: () => Promise<Result>,
  ): Promise<Result> => {
    const key = keyOf(subject);
    const known = this.known<Result>(key);
    return known === undefined ? this.learn(key, await compute()) : known;
  };

  absences(): Absences {
    this.words ??= new AbsentWords(this.kept.read('absences'));
    return this.words;
  }

  attach(content: string, parts: Parts): void {
    this.parts ??= new SealedParts(this.kept.read('parts'));
    this.parts.attach(content, parts);
  }

  save(files: number): void {
    if (!this.isReliable()) return;
    const limit = ROWS.perFile * files + ROWS.besides;
    if (this.results?.isChanged) this.kept.write('results', this.results.toStore(limit));
    const absences = this.words?.toStore(limit);
    if (absences) this.kept.write('absences', absences);
    const parts = this.parts?.toStore();
    if (parts) this.kept.write('parts', parts);
  }

  private known<Result extends Numbers | undefined>(key: string | undefined): Result | undefined {
    if (key === undefined) return undefined;
    this.results ??= new Rows(this.kept.read<[string, Numbers][]>('results'));
    return this.results.get(key) as Result | undefined;
  }

  private learn<Result extends Numbers | undefined>(key: string | undefined, result: Result): Result {
    if (key !== undefined && result !== undefined) this.results?.set(key, result);
    return result;
  }
}

function keyOf(subject: Subject): string | undefined {
  return subject.includes(undefined) ? undefined : shortDigest(subject.join('\0'));
}
