import type { CheckContext } from '../../core/check.ts';
import { UserError } from '../../core/errors.ts';
import type { Change } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { locate } from '../../core/snapshot/locate.ts';
import { TextFile } from '../../core/text/text-file.ts';
import type { Reader } from '../../documents/reader.ts';

/** The project's files at one moment: today, or just before or after a change. Nothing is read until it is asked for. */
export interface World {
  /** Today's snapshot, policy and history, whatever the moment. */
  context: CheckContext;
  /** The only files in which to search an old world, which is too slow to read whole. Undefined today. */
  sources: readonly string[] | undefined;
  bytes(path: string): Promise<Uint8Array | undefined>;
  /** Undefined when the file is missing or cannot be understood. Wrap `parse` in `memo` to parse a version once. */
  read<Value>(path: string, parse: (file: TextFile) => Value | Promise<Value>): Promise<Value | undefined>;
  /** The names in a folder, those of folders with a final `/`. What git ignores is left out. */
  list(folder: string): Promise<readonly string[]>;
}

/** A file that cannot be understood joins the problems of `reader`. */
export function today(context: CheckContext, reader: Reader): World {
  const { snapshot, policy } = context;
  return {
    context,
    sources: undefined,
    async bytes(path) {
      const found = locate(snapshot, path);
      if (found?.kind !== 'file') return undefined;
      return snapshot.read(found.path, policy.limits.maxFileBytes).catch(() => undefined);
    },
    read: (path, parse) => reader.parse(path, parse),
    list: async (folder) => snapshot.paths.namesIn(folder),
  };
}

export function before(context: CheckContext, change: Change, sources: readonly string[]): World {
  return oldWorld(context, sources, change.readBefore, change.listBefore);
}

export function after(context: CheckContext, change: Change, sources: readonly string[]): World {
  return oldWorld(context, sources, change.readAfter, change.listAfter);
}

const textOf = memo((bytes: Uint8Array) => memoByName((path) => new TextFile(path, bytes)));

function oldWorld(
  context: CheckContext,
  sources: readonly string[],
  bytes: World['bytes'],
  list: World['list'],
): World {
  return {
    context,
    sources,
    bytes,
    list,
    async read(path, parse) {
      const content = await bytes(path);
      try {
        return content && (await parse(textOf(content)(path)));
      } catch (error) {
        // An old version that cannot be understood proves nothing, and is no longer anybody's problem.
        if (error instanceof UserError) return undefined;
        throw error;
      }
    },
  };
}
