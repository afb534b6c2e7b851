import { batched } from '../../core/batch.ts';
import { memo } from '../../core/memo.ts';
import type { Git } from './git.ts';

/** Reads a blob by id or as `REVISION:PATH`. Undefined when there is none, or a partial clone lacks it. */
export type BlobReader = (name: string) => Promise<Buffer | undefined>;

interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

const BATCH = ['cat-file', '--batch'];
/** A longer batch gets a process of its own, whose output does not wait for us to read it. */
const MOST_IN_DIALOGUE = 256;
/** Git unpacks a whole folder for each path in it. Beyond this many, we read the folder once and ask by id. */
const MOST_BY_PATH = 32;
const IN_FOLDER = /^([^:]+):(?:(.+)\/)?([^/\r\n]+)$/;

export const blobReader = memo((git: Git): BlobReader => {
  const read = objectReader(git);
  const timesAsked = new Map<string, number>();
  return async (name) => {
    const [, revision, folder = '', file = ''] = IN_FOLDER.exec(name) ?? [];
    const tree = `${revision}:${folder}`;
    const times = revision === undefined ? 0 : (timesAsked.get(tree) ?? 0) + 1;
    timesAsked.set(tree, times);
    const listing = times > MOST_BY_PATH ? await read(tree) : undefined;
    const id = listing?.type === 'tree' ? idsIn(listing).get(file) : name;
    const object = id === undefined ? undefined : await read(id);
    return object?.type === 'blob' ? object.content : undefined;
  };
});

/** Lists a folder that is named as `REVISION:PATH`. The names of folders end with `/`. */
export function treeReader(git: Git): (name: string) => Promise<string[]> {
  return async (name) => {
    const object = await objectReader(git)(name);
    return object?.type === 'tree' ? namesIn(object) : [];
  };
}

const namesIn = memo((tree: GitObject): string[] => Array.from(entriesIn(tree), ({ name }) => name));

const idsIn = memo(
  (tree: GitObject): Map<string, string> =>
    new Map(
      Array.from(entriesIn(tree), ({ name, idAt }) => [
        name,
        tree.content.toString('hex', idAt, idAt + tree.id.length / 2),
      ]),
    ),
);

/** An entry is a mode, a space, a name, a zero byte and a binary id. */
function* entriesIn({ content, id }: GitObject): Iterable<{ name: string; idAt: number }> {
  const idBytes = id.length / 2;
  for (let at = 0, end = content.indexOf(0); end !== -1; at = end + 1 + idBytes, end = content.indexOf(0, at)) {
    const entry = content.toString('utf8', at, end);
    yield { name: entry.slice(entry.indexOf(' ') + 1) + (entry.startsWith('40000 ') ? '/' : ''), idAt: end + 1 };
  }
}

const objectReader = memo((git: Git): ((name: string) => Promise<GitObject | undefined>) => {
  const dialogue = git.dialogue(BATCH);
  // A file has the same content in many commits. Each name for it gets the same buffer, so work on it can be shared.
  const byId = new Map<string, GitObject>();
  const shared = (object: GitObject): GitObject => {
    const known = byId.get(object.id) ?? object;
    byId.set(object.id, known);
    return known;
  };
  return batched(async (asked) => {
    // The batch protocol is line by line, so a name with a line break cannot be asked for.
    const names = asked.filter((name) => !/[\r\n]/.test(name));
    const objects = new Map<string, GitObject>();
    for (let next = 0; next < names.length; ) {
      const rest = names.slice(next);
      const input = `${rest.join('\n')}\n`;
      const output =
        rest.length > MOST_IN_DIALOGUE
          ? (await git.run(BATCH, { input })).stdout
          : await dialogue(input, hasAnswers(rest.length));
      for (const { object } of answersIn(output, 0)) {
        if (object) objects.set(names[next] ?? '', shared(object));
        next++;
      }
      // Some versions of git stop at an object that they may not fetch. Go on after it.
      next++;
    }
    return objects;
  });
});

/** For output that grows. Each answer is read once, however many pieces it comes in. */
function hasAnswers(count: number): (output: Buffer) => boolean {
  let [left, from] = [count, 0];
  return (output) => {
    const answers = answersIn(output, from);
    from = answers.at(-1)?.next ?? from;
    left -= answers.length;
    return left === 0;
  };
}

/** One for each name that is answered in full, with the offset of the next. */
function answersIn(output: Buffer, from: number): { object: GitObject | undefined; next: number }[] {
  const answers = [];
  for (let at = from, headerEnd = output.indexOf(10, at); headerEnd !== -1; headerEnd = output.indexOf(10, at)) {
    const [, id = '', type, size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(output.toString('latin1', at, headerEnd)) ?? [];
    const end = size === undefined ? headerEnd : headerEnd + 1 + Number(size);
    if (end >= output.length) break;
    at = end + 1;
    const object = type ? { id, type, content: output.subarray(headerEnd + 1, end) } : undefined;
    answers.push({ object, next: at });
  }
  return answers;
}
