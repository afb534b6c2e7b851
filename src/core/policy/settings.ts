import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import type * as z from 'zod';
import { UserError } from '../errors.ts';
import { locate } from '../snapshot/locate.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { readText, TextFile } from '../text/text-file.ts';
import { invalidPolicy } from './invalid.ts';
import { missedPattern } from './missed-patterns.ts';
import { DEFAULT_POLICY, POLICY_FILE, USER_POLICY_FILE } from './policy.ts';
import { keysAt, POLICY_VERSION, type Settings, settingsSchema, versionSchema } from './schema.ts';
import { didYouMean } from './spelling.ts';
import { parseStrictly } from './syntax.ts';
import { type UserSettings, userSchema } from './user-schema.ts';

export async function readSettings(snapshot: Snapshot, checkIds: string[]): Promise<Settings> {
  const settings = await read(snapshot, POLICY_FILE, settingsSchema(checkIds));
  const miss = missedPattern(snapshot, settings.ignore ?? []);
  if (!miss) return settings;
  const file = await readPolicyFile(snapshot, POLICY_FILE);
  throw invalidPolicy(file, findNodeAtLocation(parseStrictly(file), miss.path)?.offset ?? 0, miss.fault, miss.hint);
}

export function readUserSettings(snapshot: Snapshot): Promise<UserSettings> {
  return read(snapshot, USER_POLICY_FILE, userSchema(DEFAULT_POLICY.skills.global, versionSchema()));
}

async function read<Value>(snapshot: Snapshot, path: string, schema: z.ZodType<Value>): Promise<Value> {
  const file = await readPolicyFile(snapshot, path);
  const tree = parseStrictly(file);

  // A newer format may have keys that we do not know, and its version is the better explanation.
  const version = findNodeAtLocation(tree, ['version']);
  if (version?.type === 'number' && version.value > POLICY_VERSION) {
    const fault = `version ${version.value} is newer than this harness-gc, which reads version ${POLICY_VERSION}.`;
    throw invalidPolicy(file, version.offset, fault, 'Update harness-gc.');
  }

  const { success, data, error } = schema.safeParse(getNodeValue(tree));
  if (success) return data;
  // A key that is missing is most often there under a wrong name, and that is the fault to show.
  const issue = error.issues.find(({ path }) => findNodeAtLocation(tree, stepsOf(path))) ?? error.issues[0];
  throw issue ? explain(innermost(issue), file, tree, schema) : error;
}

async function readPolicyFile(snapshot: Snapshot, path: string): Promise<TextFile> {
  const unreadable = (fault: string, cause?: unknown): UserError =>
    new UserError(fault, { code: 'invalid-policy', hint: 'Replace it with a JSON file, or delete it.', cause });
  const located = locate(snapshot, path);
  if (!located) throw unreadable(`${path} is a link that leads nowhere.`);
  if (located.kind === 'folder') throw unreadable(`${path} is a folder.`);
  if (located.kind === 'unknown') throw unreadable(`${path} lies outside the project's own files.`);
  try {
    return new TextFile(path, (await readText(snapshot, located.path, DEFAULT_POLICY.limits.maxFileBytes)).bytes);
  } catch (error) {
    // The usual hints say to change a setting, which is no help for the file that holds the settings.
    throw error instanceof UserError ? unreadable(error.message, error) : error;
  }
}

/** Of a union's alternatives, picks the error of the one that the value came closest to. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== 'invalid_union') return issue;
  const meant = issue.errors.flat().find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
  return meant ? { ...meant, path: [...issue.path, ...meant.path] } : issue;
}

function explain(issue: z.core.$ZodIssue, file: TextFile, tree: Node, schema: z.ZodType): UserError {
  const path = stepsOf(issue.path);
  const node = findNodeAtLocation(tree, path) ?? tree;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const offset = findNodeAtLocation(node, [key])?.parent?.offset ?? node.offset;
    const noun = path[0] === 'severity' ? 'check' : 'key';
    return invalidPolicy(file, offset, `unknown ${noun} "${key}".`, didYouMean(key, keysAt(schema, path)));
  }
  if (issue.code === 'invalid_value' && path[0] !== 'version') {
    const written = node.type === 'string' ? String(node.value) : JSON.stringify(getNodeValue(node));
    const noun = { severity: 'severity', naming: 'style', unattended: 'kind of change' }[String(path[0])] ?? 'check';
    const fault = `unknown ${noun} "${written}".`;
    return invalidPolicy(file, node.offset, fault, didYouMean(written, issue.values.map(String)));
  }
  const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
  const fault = `${name ? `"${name.slice(1)}"` : 'the file'} has a wrong value.`;
  return invalidPolicy(file, node.offset, fault, `It must be ${issue.message}.`);
}

function stepsOf(path: PropertyKey[]): (string | number)[] {
  return path.filter((step) => typeof step !== 'symbol');
}
