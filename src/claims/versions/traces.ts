import type { CheckContext } from '../../core/check.ts';
import { isOwnFile } from '../../core/own-folder.ts';
import { nameOf } from '../../core/paths.ts';
import { noteSought, searching } from '../../core/recording.ts';
import { literal } from '../../core/text/pattern.ts';
import { isMarkdown } from '../../documents/document.ts';
import { isManifest } from '../../formats/manifests/read.ts';
import { isOwnReport } from '../../formats/own-report.ts';
import { isInComment } from '../../formats/source/comments.ts';
import { isCode, isSettings } from '../../formats/source/definitions.ts';
import { MOST_SOURCE_BYTES, withPlainAscii } from '../../formats/source/source-bytes.ts';

const BATCH = 128;
const LOCK = /[.-]lock\b|^go\.sum$|\.resolved$/;

function letters(text: string): string {
  return text.toLowerCase().replace(/[-_. ]/g, '');
}

function spellingOf(name: string): string {
  return name
    .split(/[-_. ]/)
    .map(literal)
    .join('[-_. ]?');
}

/**
 * The names of which the project has no trace: no file is named for them, and no lock file, setting or line of code
 * holds them. So a tool that now comes from elsewhere is not missed, and nor is an everyday word.
 */
export async function withoutTrace({ snapshot, policy }: CheckContext, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const isTrace = (path: string): boolean => !isMarkdown(path) && !isOwnFile(path);
  const inName = (name: string): RegExp => new RegExp([...letters(name)].map(literal).join('[-_. ]*'), 'i');
  const absent = new Set(names.filter((name) => !snapshot.paths.matching(inName(name)).some(isTrace)));
  const files = searching(() => snapshot.paths.files).filter(isTrace);
  // The likeliest files come first, since the search ends when every name is found.
  const paths = [
    ...files.filter((path) => LOCK.test(nameOf(path)) || isManifest(path) || isSettings(path)),
    ...files.filter(isCode),
  ].filter((path) => searching(() => snapshot.entry(path))?.kind === 'file');
  for (const name of absent) noteSought({ among: 'allButPages', pattern: spellingOf(name) });
  // The cache takes any source up to this size to have been searched.
  const maxBytes = Math.max(policy.limits.maxFileBytes, MOST_SOURCE_BYTES);

  for (let from = 0; from < paths.length && absent.size > 0; from += BATCH) {
    const wanted = [...absent];
    const pattern = new RegExp(wanted.map(spellingOf).join('|'), 'gi');
    const batch = paths.slice(from, from + BATCH);
    const contents = await Promise.all(
      searching(() => batch.map((path) => snapshot.read(path, maxBytes).catch(() => undefined))),
    );
    for (const [at, path] of batch.entries()) {
      const content = contents[at];
      if (!content || isOwnReport(content)) continue;
      const bytes = withPlainAscii(content);
      for (const match of bytes.toString('latin1').matchAll(pattern)) {
        if (isInComment(bytes, match.index, path)) continue;
        for (const name of wanted) if (letters(match[0]).includes(letters(name))) absent.delete(name);
      }
    }
  }
  return absent;
}
