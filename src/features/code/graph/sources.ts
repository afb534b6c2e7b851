import type { Files, Problem } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import { memo } from '../../../core/memo.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { isTest } from '../../../documents/names.ts';
import { isForeign, templateAround } from '../../../documents/provenance.ts';
import { isCode } from '../../../formats/source/definitions.ts';

const BATCH = 512;
const BUILT =
  /(?:^|\/)(?:dist|_*generated_*|gen|\.next|\.yarn|coverage|site-packages)\/|^(?:build|out)\/|[._](?:gen|generated|pb|pb2|pb2_grpc|bundle)\.\w+$/;
const FOR_TESTS =
  /(?:^|\/)(?:_*mocks?_*|e2e|specs?|cypress|testing|test[-_]?(?:utils?|helpers?|support)|conftest\.py)(?:\/|$)|\.(?:stories|bench|e2e|cy|test-d)\./;

/** Written by this project's people, as far as its name says. */
export function isWritten(path: string): boolean {
  return !BUILT.test(path) && !isForeign(path) && templateAround(path) === undefined;
}

/** Not a test, and not there to serve one. */
export function isProduct(path: string): boolean {
  return !isTest(path) && !FOR_TESTS.test(path);
}

/** In any language. Schemas and queries are data, whose size and names follow other rules. */
export const sourcesOf = memo(({ snapshot }: Files): string[] =>
  snapshot.paths.files
    .filter((path) => isCode(path) && !/\.(?:sql|graphql|prisma|proto|d\.[cm]?ts)$/.test(path) && isWritten(path))
    .sort(),
);

/** Holds only a few files in memory at a time. A link is left to its target, and binary content is no source. */
export async function readEach(
  { snapshot, policy }: Files,
  paths: readonly string[],
  visit: (file: TextFile) => void,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const read = async (path: string): Promise<TextFile | undefined> => {
    try {
      if (snapshot.entry(path)?.kind !== 'file') return undefined;
      return new TextFile(path, await snapshot.read(path, policy.limits.maxFileBytes));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.code !== 'binary-file' && isWritten(path))
        problems.push({ file: path, message: error.message, hint: error.hint });
      return undefined;
    }
  };
  for (let from = 0; from < paths.length; from += BATCH) {
    for (const file of await Promise.all(paths.slice(from, from + BATCH).map(read))) if (file) visit(file);
  }
  return problems;
}
