import fs from 'node:fs';
import { fileContent, statsOf } from '../apply/disk.ts';
import { refuseInsideGit } from '../apply/write-scope.ts';
import { messageOf, Refusal, UserError } from '../errors.ts';
import { writeAtomically } from '../journal/durable.ts';
import type { Plan } from './plan.ts';

const FORMAT = 'harness-gc-plan';
const VERSION = 1;

/** What an audit chain is told once the plan has been applied. */
export interface Attestation {
  /** The harness's folder in the project. */
  harness: string;
  payload: Record<string, unknown>;
}

export interface SavedPlan {
  /** Only ever compared: the folders to write in come from the caller. */
  project: string;
  summary?: string;
  /** The `--now` that the plan was made with, in ISO form. */
  now?: string;
  attestation?: Attestation;
  plan: Plan;
}

/** With mode 0600, since a plan carries text from the files. It replaces only another plan or an empty file. */
export function writeSavedPlan(file: string, saved: SavedPlan): void {
  refuseInsideGit(file);
  if (!isReplaceable(file)) {
    throw new Refusal(`${file} exists and is not a saved plan. No files were modified.`, {
      code: 'target-exists',
      hint: 'Give --save-plan the name of a new file.',
    });
  }
  const stored = { format: FORMAT, version: VERSION, ...saved, plan: { ...saved.plan, hashedAfter: undefined } };
  try {
    writeAtomically(file, `${JSON.stringify(stored, bytesAsBase64, 2)}\n`);
  } catch (cause) {
    throw new UserError(`The plan cannot be saved as ${file}: ${messageOf(cause)}. No files were modified.`, {
      code: 'write-failed',
      hint: 'Give --save-plan a file in a folder that exists and can be written.',
      cause,
    });
  }
}

export async function readSavedPlan(file: string, project: string): Promise<SavedPlan> {
  const json = readJson(file);
  if (!(json instanceof Object && 'format' in json && json.format === FORMAT && 'version' in json)) {
    throw unreadable(file, 'it was not made by --save-plan');
  }
  if (json.version !== VERSION) throw unreadable(file, 'it was made by another version of harness-gc');
  const { savedPlanSchema } = await import('./plan-schema.ts');
  const { data, error } = savedPlanSchema.safeParse(json);
  if (!data) throw unreadable(file, `it is damaged at "${error.issues[0]?.path.join('.') || 'the top level'}"`);
  if (data.project === project) return data;
  throw new Refusal(`${file} is a plan for ${data.project}, not for ${project}. No files were modified.`, {
    code: 'other-project',
    hint: 'Apply it there with -C, or make a new plan here.',
  });
}

function isReplaceable(file: string): boolean {
  const stats = statsOf(file);
  if (!stats?.isFile()) return !stats;
  return stats.size === 0n || Buffer.concat([...fileContent(file, 64)()]).includes(`"format": "${FORMAT}"`);
}

/** Looks at the holder, because a `Buffer` has already turned itself into JSON by the time it is passed. */
function bytesAsBase64(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const raw = this[key];
  return raw instanceof Uint8Array ? Buffer.from(raw).toString('base64') : value;
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch (error) {
    // The parser's own message would quote the file.
    throw unreadable(file, error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error));
  }
}

function unreadable(file: string, why: string): UserError {
  return new UserError(`${file} cannot be applied: ${why}. No files were modified.`, {
    code: 'plan-unreadable',
    hint: 'Make a new plan with: harness-gc fix --save-plan FILE',
  });
}
