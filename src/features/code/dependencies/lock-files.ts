import type { Files } from '../../../core/check.ts';
import { nameOf } from '../../../core/paths.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { isWritten } from '../graph/sources.ts';

// Not Haskell's, on which osv-scanner 2.2 crashes offline, nor Gradle's verification metadata, which keeps old versions.
const LOCK_FILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(?:yarn|bun|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer|mix|pubspec|conan|renv)\.lock|gems\.locked|go\.mod|(?:buildscript-)?gradle\.lockfile|pom\.xml|packages\.(?:lock\.json|config)|pylock\.(?:[^.]+\.)?toml)$/;

/** `npm audit` reads these. All others need osv-scanner. */
export const NPM_LOCK = /(?:package-lock|npm-shrinkwrap)\.json$/;
export const PYLOCK = /(?:^|\/)pylock\.(?:[^./]+\.)?toml$/;
export const POM = /(?:^|\/)pom\.xml$/;

export function lockFilesOf({ snapshot }: Files): string[] {
  return snapshot.paths.files.filter((path) => LOCK_FILE.test(nameOf(path)) && isWritten(path));
}

/** A `pylock.toml` as one of pip's lists, since osv-scanner 2.2 does not read it. Only what came from an index is a release. */
export function pylockAsList(lock: unknown): string {
  return listOf(valueAt(lock, 'packages'))
    .filter((one) => textAt(one, 'version') && (valueAt(one, 'wheels') || valueAt(one, 'sdist')))
    .map((one) => `${textAt(one, 'name')}==${textAt(one, 'version')}\n`)
    .join('');
}

/** osv-scanner takes a range for its lowest version, and `LATEST` for one below all others. It passes over an empty one. */
export function pomWithoutRanges(text: string): string {
  return text.replace(/>\s*(?:[[(][\w\s.,[\]()-]*[\])]|LATEST|RELEASE)\s*</g, '><');
}
