// What one harness knows.

import { isUtf8 } from 'node:buffer';
import type { Files } from '../../../core/check.ts';
import { UserError } from '../../../core/errors.ts';
import { childOf, nameOf } from '../../../core/paths.ts';
import type { Input } from '../../../core/plan/plan.ts';
import { inputAt } from '../../../core/plan/streamed-input.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import { walk } from '../../../core/snapshot/walk.ts';
import { decode } from '../../../core/text/encoding.ts';
import { strictJson, textAt, valueAt } from '../../../formats/data.ts';
import { inState, SPEC_FILE, specNameIn, textIfAny } from '../format/layout.ts';
import { type Memory, readMemories, valuesIn } from '../format/memories.ts';
import { type FragmentKind, fragmentHash, spellingsOf } from '../format/shared-store.ts';
import { keyOf } from './exchange.ts';
import type { Identity } from './identity.ts';

/** Ours. A deleted file, and a forgotten memory after CrewHaus's compaction, leave no trace and would be pulled again. */
export const PULLED_LOG = 'knowledge-pulled.jsonl';
export const PULLED_VERSION = 1;
const LANDED = /^(?:graders\.)?shared-([0-9a-f]{12})\.(?:md|yaml)$/;

export interface Fragment {
  kind: FragmentKind;
  file: string;
  body: string;
  /** Otherwise the letters of `body` are a guess. */
  isUnicode: boolean;
  /** `edited` was pulled, and has been changed since. */
  origin: 'own' | 'pulled' | 'edited';
}

export interface Holdings {
  harness: string;
  identity: Identity;
  /** The one file that its agent recalls from. */
  recalled: string;
  memories: Memory[];
  /** Those that compaction has put aside. */
  former: Memory[];
  /** As `keyOf` gives them. */
  everPulled: Set<string>;
  fragments: Fragment[];
  inputs: Input[];
}

const OPT_IN = 'knowledge.json';

/** Any other value, or a broken file, means no. */
export async function isSharing(files: Files, harness: string): Promise<boolean> {
  const file = await textIfAny(files, inState(harness, OPT_IN));
  return file !== undefined && valueAt(await strictJson(file), 'share') === true;
}

export function landingOf(harness: string, kind: FragmentKind, contentHash: string): string {
  const name = `shared-${contentHash.slice(0, 12)}`;
  return kind === 'prompt' ? inState(harness, `prompts/${name}.md`) : childOf(harness, `graders.${name}.yaml`);
}

export async function holdingsOf(files: Files, harness: string, identity: Identity, now: number): Promise<Holdings> {
  const { snapshot } = files;
  const recalled = inState(harness, `memories/${await storeNameOf(files, harness)}.jsonl`);
  const outside = ['memories', 'prompts']
    .map((it) => inState(harness, it))
    .concat(recalled)
    .find((it) => locate(snapshot, it)?.kind === 'unknown');
  if (outside)
    throw new UserError(`${outside} cannot be read, or leads out of the project.`, {
      code: 'unreadable-file',
      hint: 'Put it inside the harness.',
    });
  // Hashed first, so that a sync or a retirement which gets in between makes this one's plan outdated.
  const inputs = await Promise.all([PULLED_LOG, OPT_IN].map((name) => inputAt(snapshot, inState(harness, name))));
  const read = async (paths: string[]): Promise<Memory[]> =>
    (
      await Promise.all(paths.filter((it) => it.endsWith('.jsonl')).map((it) => readMemories(snapshot, it, now)))
    ).flat();
  const graders = [childOf(harness, 'graders.yaml'), inState(harness, 'graders.yaml')].filter((it) =>
    snapshot.entry(it),
  );
  const landedGraders = listFolder(snapshot, harness).filter(
    (it) => nameOf(it).startsWith('graders.') && LANDED.test(nameOf(it)),
  );
  const prompts = listFolder(snapshot, inState(harness, 'prompts')).filter(
    (it) => /\.(?:md|txt)$/i.test(it) && locate(snapshot, it)?.kind === 'file',
  );
  return {
    ...{ harness, identity, recalled, inputs },
    memories: await read(listFolder(snapshot, inState(harness, 'memories'))),
    former: (await read(walk(snapshot, inState(harness, 'memories/archive')))).map((it) =>
      it.status === 'live' ? { ...it, status: 'superseded' } : it,
    ),
    everPulled: new Set((await valuesIn(snapshot, inState(harness, PULLED_LOG))).map(([value]) => pulledKeyIn(value))),
    fragments: await Promise.all([
      ...[...graders.slice(0, 1), ...landedGraders].map((file) => fragmentAt(files, file, 'grader')),
      ...prompts.map((file) => fragmentAt(files, file, 'prompt')),
    ]),
  };
}

function pulledKeyIn(line: unknown): string {
  const kind = textAt(line, 'kind');
  return keyOf(kind === 'grader' || kind === 'prompt' ? kind : 'memory', textAt(line, 'contentHash'));
}

async function storeNameOf(files: Files, harness: string): Promise<string> {
  const path = childOf(harness, SPEC_FILE);
  const spec = await textIfAny(files, path);
  const name = spec ? await specNameIn(spec) : '';
  if (/^[\w.-]+$/.test(name)) return name;
  throw new UserError(`${path}:1 has a name for which CrewHaus can keep no memories.`, {
    code: 'malformed-file',
    hint: 'Use only letters, digits, dots, dashes and underscores.',
  });
}

async function fragmentAt(files: Files, file: string, kind: FragmentKind): Promise<Fragment> {
  const text = await textIfAny(files, file);
  const decoded = text && decode(text.bytes);
  const body = decoded?.text ?? '';
  const isUtf16 = decoded?.encode('\n').length === 2;
  const start = LANDED.exec(nameOf(file))?.[1];
  const isIntact = start !== undefined && spellingsOf(body).some((it) => fragmentHash(it).startsWith(start));
  return {
    kind,
    file,
    body,
    isUnicode: !text || isUtf16 || isUtf8(text.bytes),
    origin: start === undefined ? 'own' : isIntact ? 'pulled' : 'edited',
  };
}
