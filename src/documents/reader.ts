import type { Files, Problem } from '../core/check.ts';
import { UserError } from '../core/errors.ts';
import { memo } from '../core/memo.ts';
import { locate } from '../core/snapshot/locate.ts';
import { readText, type TextFile } from '../core/text/text-file.ts';
import { parseData } from '../formats/data.ts';

const dataOf = memo(parseData);

/** Reads files through their links, and keeps a list of those that could not be understood. */
export class Reader {
  private readonly context: Files;
  private readonly problemsByFile = new Map<string, Problem>();

  constructor(context: Files) {
    this.context = context;
  }

  get problems(): Problem[] {
    return [...this.problemsByFile.values()];
  }

  /** Undefined when there is no such file in the project, or when it joined the problems. */
  async parse<Value>(path: string, parse: (file: TextFile) => Value | Promise<Value>): Promise<Value | undefined> {
    const { snapshot, policy } = this.context;
    const found = locate(snapshot, path);
    if (found?.kind !== 'file') return undefined;
    try {
      return await parse(await readText(snapshot, found.path, policy.limits.maxFileBytes));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const problem = { file: found.path, message: error.message, hint: error.hint };
      if (!policy.ignoresFile(found.path)) this.problemsByFile.set(found.path, problem);
      return undefined;
    }
  }

  text(path: string): Promise<TextFile | undefined> {
    return this.parse(path, (file) => file);
  }

  /** The value of a JSON, YAML or TOML file. */
  data(path: string): Promise<unknown> {
    return this.parse(path, dataOf);
  }
}
