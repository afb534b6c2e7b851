// Which of git's answers a kept result has to ask for again.

import { sha256 } from '../../core/digest.ts';
import { type FullReply, isRecording, noteAnswer, noteUnrepeatable } from '../../core/recording.ts';

/** Given only ids, these give the same answer on every day. */
const OF_OBJECTS = /^(?:cat-file|diff-tree|log|ls-tree|merge-base)$/;
/** These only read, and their answers can change at any time. */
const OF_STATE = /^(?:diff-index|for-each-ref|ls-files|rev-parse|config (?:-z )?--(?:list|get-regexp))(?: |$)/;
const STARTS_WITH_ID = /^\^?[0-9a-f]{40,}(?:\.\.[0-9a-f]{40,})?(?:$|[ ^:])/;
const COMMIT_IDS = /^[0-9a-f]{40,}$/gm;
/** Those of plain files. A link's stands for its target. */
const BLOB_IDS = / (?<=100\d{3} )[0-9a-f]{40,}(?= \d\t)/g;
const LISTS_FILES = ['ls-files', 'diff-index'];
/** Of an untracked file, or a plain one in the index. */
const BEFORE_PATH = /^(?:\? |(?:H )?100\d{3} 0\t)/;
const NAMES_REFS = /^--(?:all|branches|glob|reflog|remotes|tags|walk-reflogs)/;

export interface Question {
  folder: string;
  args: string[];
  input?: string | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

interface Asked {
  input: string | Buffer | undefined;
  env: NodeJS.ProcessEnv | undefined;
  settings: unknown[];
}

interface Answer {
  status: number | undefined;
  stdout: Buffer;
  complaint: string;
}

export function noteRun(folder: string, args: string[], { input, env, settings }: Asked, answer: Answer): void {
  if (!isRecording()) return;
  const isReading = OF_OBJECTS.test(args[0] ?? '') || OF_STATE.test(args.join(' '));
  // Other variables and settings can hold a token, which must not be stored.
  const isPlain = settings.length === 0 && Object.keys(env ?? {}).every((name) => name === 'GIT_INDEX_FILE');
  const question: Question = { folder, args, input: input?.toString(), env };
  if (!isReading || !isPlain) noteUnrepeatable();
  // The list of all settings, which is asked for with the repository, covers any search among them.
  else if (args.includes('--get-regexp')) return;
  // A failure may pass, so it is tried again too.
  else if (answer.status !== 0 || !namesOnlyIds(args, question.input))
    noteAnswer(JSON.stringify(question), replyOf(args, answer));
}

export function noteDialogue(args: string[], input: string, isAnswered: boolean): void {
  if (isRecording() && !(isAnswered && namesOnlyIds(args, input))) noteUnrepeatable();
}

export function replyOf([command = '']: string[], { status, stdout, complaint }: Answer): FullReply {
  const [outcome, text] = [`${status} ${complaint}\n`, stdout.toString('latin1')];
  const [isListing, hasCommits] = [LISTS_FILES.includes(command), command === 'rev-parse'];
  const reply = {
    whole: sha256(outcome + text),
    shape: sha256(outcome + (isListing ? '' : hasCommits ? text.replace(COMMIT_IDS, '') : text)),
    commits: (hasCommits && text.match(COMMIT_IDS)) || [],
    listing: isListing ? text.replace(BLOB_IDS, '') : '',
  };
  return { reply, status, output: stdout };
}

/**
 * The paths that a later listing has in addition. Undefined if it has lost one. A record of anything but a plain file is
 * given whole, and so names no file.
 */
export function addedTo(listing: string, later: string): string[] | undefined {
  if (listing === later) return [];
  const left = new Set(listing.split('\0'));
  const unknown = later.split('\0').filter((record) => !left.delete(record));
  // A file that was untracked and is now staged is not new.
  const added = unknown.map((record) => record.replace(BEFORE_PATH, '')).filter((path) => !left.delete(`? ${path}`));
  return left.size === 0 ? added.map((path) => Buffer.from(path, 'latin1').toString()) : undefined;
}

function namesOnlyIds([command = '', ...args]: string[], input = ''): boolean {
  const beforePaths = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const names = [...beforePaths.filter((arg) => !arg.startsWith('-')), ...input.split('\n').filter(Boolean)];
  return (
    OF_OBJECTS.test(command) &&
    !beforePaths.some((arg) => NAMES_REFS.test(arg)) &&
    names.length > 0 &&
    names.every((name) => STARTS_WITH_ID.test(name))
  );
}
