// What the ways of starting a coding agent have in common.

import { UserError } from '../../core/errors.ts';
import { jsonOrUndefined } from '../../core/text/lenient.ts';
import type { ProgramOutput } from '../../core/tools.ts';

export interface Reply {
  answer: unknown;
  costUsd?: number;
  /** The agent's own words for what went wrong. */
  failure?: string;
  /** Set when its transcript shows no successful read. Holds the last error of a tool, or is empty. */
  unread?: string;
}

export interface Session {
  program: string;
  /** The real project. */
  root: string;
  /** The copy, which is all that the agent may read. */
  cwd: string;
  /** A folder of ours that holds the copy. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  schema: object;
  schemaFile: string;
  /** False with `--unconfined`. */
  isConfined: boolean;
  /** Starts the agent's program for something other than the question. */
  run(args: string[], env: NodeJS.ProcessEnv): Promise<ProgramOutput>;
}

export interface Client {
  /** Throws if the agent cannot be confined. */
  args(session: Session): Promise<string[]>;
  /** For one that can limit what a question costs. */
  budgetArgs?(usd: number): string[];
  read(stdout: string): Reply;
  /** The variable with its API key. */
  keyVariable: string;
}

export function cannotConfine(name: string, why: string, remedy: string): UserError {
  return new UserError(`${name} cannot be confined to a copy of the project, so it was not asked: ${why}.`, {
    code: 'agent-unconfined',
    hint: `${remedy} With --unconfined it runs anyway, and may read any file of yours.`,
  });
}

/** A model likes to put a code fence or a sentence around its JSON. */
export function jsonIn(text: string): unknown {
  return jsonOrUndefined(text) ?? jsonOrUndefined(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** One JSON value, a list of them, or one on each line. */
export function eventsIn(stdout: string): Record<string, unknown>[] {
  return [jsonOrUndefined(stdout) ?? stdout.split('\n').map(jsonOrUndefined)].flat().map(fieldsOf);
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return value instanceof Object ? { ...value } : {};
}
