import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { CONFLICT_MARK } from '../text/conflict-mark.ts';
import { MOST_LEVELS, tooDeepAt } from '../text/nesting.ts';
import type { TextFile } from '../text/text-file.ts';
import { invalidPolicy } from './invalid.ts';

const FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  EndOfFileExpected: 'there is text after the end of the settings',
  InvalidEscapeCharacter: 'a backslash is not doubled',
  PropertyNameExpected: 'a key in double quotes is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a string is not closed',
  ValueExpected: 'a value is missing',
};

/** JSON with comments and trailing commas. The parser would recover from any error; we do not let it guess. */
export function parseStrictly(file: TextFile): Node {
  refuseDeepNesting(file);
  const errors: ParseError[] = [];
  const tree = parseTree(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  const conflict = error ? file.text.search(CONFLICT_MARK) : -1;
  if (conflict >= 0) {
    const hint =
      'Finish the merge. If both sides added to "ignore", keep both entries, each in braces of its own: git shows only once the lines that they share, such as "file" and "check".';
    throw invalidPolicy(file, conflict, 'this is a conflict mark.', hint);
  }
  if (error) {
    const isCutOff = error.offset >= file.text.length;
    const fault = isCutOff
      ? 'the file ends too early'
      : (FAULTS[printParseErrorCode(error.error)] ?? 'this is not JSON');
    const hint = 'Correct the JSON. Keys and strings take double quotes; comments and trailing commas are allowed.';
    throw invalidPolicy(file, error.offset, `${fault}.`, hint);
  }
  if (!tree) throw invalidPolicy(file, 0, 'the file is empty.', 'Write {} for the defaults, or delete the file.');
  refuseRepeatedKeys(file, tree);
  return tree;
}

/** The parser recurses, so depth is counted before it runs. */
function refuseDeepNesting(file: TextFile): void {
  const offset = tooDeepAt(file.text);
  if (offset === undefined) return;
  const hint = 'Remove the nesting: no setting is more than three levels deep.';
  throw invalidPolicy(file, offset, `this is nested more than ${MOST_LEVELS} levels deep.`, hint);
}

function refuseRepeatedKeys(file: TextFile, node: Node): void {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    if (child.type === 'property') {
      const key = String(child.children?.[0]?.value);
      if (seen.has(key)) throw invalidPolicy(file, child.offset, `"${key}" is set twice.`, 'Merge the two.');
      seen.add(key);
    }
    refuseRepeatedKeys(file, child);
  }
}
