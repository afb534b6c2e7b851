import { UserError } from '../../core/errors.ts';
import { quoted } from '../../core/text/quoting.ts';
import { TextFile } from '../../core/text/text-file.ts';
import { textAt, valueAt } from '../../formats/data.ts';
import { jsonIn } from '../../system/agents/session.ts';

export const MOST_ANSWER_BYTES = 10 * 1024 * 1024;

/** The list under `key` of an answer that was saved or piped in. `name` is where it came from. */
export function itemsInFile(name: string, bytes: Uint8Array, key: string): unknown[] {
  if (bytes.length > MOST_ANSWER_BYTES)
    throw invalid(`${name} is over the limit of 10 MB for an answer.`, 'Answer fewer passages at a time.');
  const { text } = new TextFile(name, bytes);
  const answer = jsonIn(text);
  if (answer !== undefined) return itemsIn(name, answer, key);
  if (!text.includes('{')) throw invalid(`${name} holds no JSON object.`, 'Give the whole answer of the model.');
  const signs = text.replace(/\\./g, '').replace(/"[^"\n]*"/g, '');
  if (signs.split('{').length === signs.split('}').length)
    throw invalid(
      `${name} is not valid JSON.`,
      'Look for a comma before a closing bracket, a comment, or a quotation mark that is not escaped.',
    );
  const lastLine = text.trimEnd().split('\n').length;
  throw invalid(
    `${name} is not valid JSON. It may be cut off at line ${lastLine}.`,
    'Ask again, for fewer passages at a time.',
  );
}

export function itemsIn(name: string, answer: unknown, key: string): unknown[] {
  const [items, obstacle] = [valueAt(answer, key), textAt(answer, 'obstacle').trim()];
  if (obstacle !== '')
    throw invalid(
      `${name} says that its model could not look: ${quoted(obstacle, 300)}.`,
      "Let the model open the project's files.",
    );
  if (!Array.isArray(items))
    throw invalid(`${name} has no list "${key}".`, 'Answer in the form that the request gives.');
  return items;
}

function invalid(message: string, hint: string): UserError {
  return new UserError(`${message} Nothing of it was taken.`, { code: 'invalid-answer', hint });
}
