import type { Files } from '../../../core/check.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import { lazy } from '../../../core/memo.ts';
import { childOf, nameOf } from '../../../core/paths.ts';
import type { Premise } from '../../../core/plan/plan.ts';
import { listFolder, locate } from '../../../core/snapshot/locate.ts';
import { type Snapshot, streamOf } from '../../../core/snapshot/snapshot.ts';
import { readText } from '../../../core/text/text-file.ts';
import { parseData, valueAt } from '../../../formats/data.ts';
import { placeText } from '../../../formats/data-places.ts';
import {
  arrayCollection,
  attempt,
  type Collection,
  emptyCollection,
  folderCollection,
  logCollection,
  storedJson,
} from './collections.ts';
import {
  type BoardEntry,
  DECISION_KEYS,
  type Decision,
  ENTITY_KEYS,
  ENTRY_KEYS,
  type Entity,
  RELATION_KEYS,
  type Relation,
} from './records.ts';

export const STORE_FOLDER = '.twining';
const NEWEST_FORMAT = 2;
const DATABASE_HEADER = 'SQLite format 3\0';

export interface Store {
  files: Files;
  /** The folder of the project that it describes, and its own. */
  base: string;
  folder: string;
  backend: 'files' | 'sqlite';
  /** False if only the database has the records. Then only metrics and archives may change. */
  isInReach: boolean;
  retainRecent: number;
  stalenessThreshold: number;
  notes: string[];
  /** What its backend and format were told from. */
  premises: Premise[];
  collections: {
    entries(): Promise<Collection<BoardEntry>>;
    decisions(): Promise<Collection<Decision>>;
    /** Empty on the sqlite backend. */
    index(): Promise<Collection<Decision>>;
    entities(): Promise<Collection<Entity>>;
    relations(): Promise<Collection<Relation>>;
  };
}

/** Throws unless this is a store that we may write. Its records are read on first use. */
export async function openStore(files: Files, base: string): Promise<Store> {
  const { snapshot } = files;
  const name = childOf(base, STORE_FOLDER);
  const found = locate(snapshot, name);
  if (found?.kind !== 'folder') {
    const fault = found ? 'is no folder inside this project' : 'does not exist';
    throw new UserError(`${name} ${fault}.`, {
      code: 'no-store',
      hint: "This command is only for Twining's store of decisions and posts. If another project has one, name it with -C.",
    });
  }
  const folder = found.path;
  const at = (path: string): string => `${folder}/${path}`;
  const [config, identity] = [await settingsIn(files, at('config.yml')), await settingsIn(files, at('store.json'))];
  refuseNewer(snapshot, folder, config, identity);
  const setting = settingReader(files, at('config.yml'), config);

  const chosen = await setting(
    ['storage', 'backend'],
    'auto',
    (value) => ['auto', 'files', 'sqlite'].includes(value),
    'auto, files or sqlite',
  );
  const hasRecords = hasFileUnder(snapshot, at('records'));
  const hasDatabase = (await headOf(files, at('twining.db'), DATABASE_HEADER.length)) === DATABASE_HEADER;
  const hasLegacy = lazy(() => hasLegacyContent(files, folder));
  const isFiles = chosen === 'files' || (chosen === 'auto' && !hasRecords && !hasDatabase && (await hasLegacy()));
  const isExported = await setting(['storage', 'export_records'], true, () => true, 'true or false');
  const isInReach = isFiles || (isExported && hasRecords);
  const notes = [
    ...(isFiles && hasRecords ? [`${at('records')} is left over from the sqlite backend, and was not read.`] : []),
    ...(!isInReach && (hasDatabase || hasRecords)
      ? [
          'The records are out of reach, since only the database has them all. Only metrics and archives were looked at.',
        ]
      : []),
    ...(!isFiles && !hasRecords && (await hasLegacy())
      ? [`${folder} has records in the files of the old backend, which Twining does not see while it uses sqlite.`]
      : []),
  ];
  return {
    ...{ files, base, folder, backend: isFiles ? 'files' : 'sqlite', isInReach, notes },
    retainRecent: await setting(
      ['archive', 'retain_recent'],
      200,
      (count) => Number.isInteger(count) && count >= 0,
      'a whole number from 0, without quotes',
    ),
    stalenessThreshold: await setting(
      ['housekeeping', 'staleness_threshold'],
      0.95,
      (score) => score >= 0 && score <= 1,
      'a number from 0 to 1, without quotes',
    ),
    premises: [
      ...['config.yml', 'store.json', 'records/RECORDS-FROZEN.md'].map(
        (path): Premise => ({ path: at(path), state: 'content' }),
      ),
      ...(isFiles && !snapshot.entry(at('records')) ? [{ path: at('records'), state: 'absent' as const }] : []),
    ],
    collections: isFiles
      ? legacyCollections(files, folder)
      : isInReach
        ? exportedCollections(files, at('records'))
        : noCollections(folder),
  };
}

function legacyCollections(files: Files, folder: string): Store['collections'] {
  return {
    entries: lazy(() => logCollection(files, `${folder}/blackboard.jsonl`, ENTRY_KEYS)),
    decisions: lazy(() => folderCollection(files, `${folder}/decisions`, DECISION_KEYS, { isExport: false })),
    index: lazy(() => arrayCollection(files, `${folder}/decisions/index.json`, DECISION_KEYS)),
    entities: lazy(() => arrayCollection(files, `${folder}/graph/entities.json`, ENTITY_KEYS)),
    relations: lazy(() => arrayCollection(files, `${folder}/graph/relations.json`, RELATION_KEYS)),
  };
}

function exportedCollections(files: Files, folder: string): Store['collections'] {
  const layout = { isExport: true };
  return {
    ...noCollections(folder),
    entries: lazy(() =>
      folderCollection(files, `${folder}/posts`, ENTRY_KEYS, {
        ...layout,
        nameOf: ({ id, timestamp }) => `${timestamp.slice(0, 7)}/${id}.json`,
      }),
    ),
    decisions: lazy(() => folderCollection(files, `${folder}/decisions`, DECISION_KEYS, layout)),
    entities: lazy(() => folderCollection(files, `${folder}/graph/entities`, ENTITY_KEYS, layout)),
    relations: lazy(() => folderCollection(files, `${folder}/graph/relations`, RELATION_KEYS, layout)),
  };
}

function noCollections(folder: string): Store['collections'] {
  const none = async <Value>(): Promise<Collection<Value>> => emptyCollection(folder);
  return { entries: none, decisions: none, index: none, entities: none, relations: none };
}

async function settingsIn(files: Files, name: string): Promise<unknown> {
  const parse = name.endsWith('.json') ? storedJson : parseData;
  const { value, failure } = await attempt(files, name, async (path) =>
    parse(await readText(files.snapshot, path, files.policy.limits.maxFileBytes)),
  );
  const isOdd = value !== undefined && value !== null && (typeof value !== 'object' || Array.isArray(value));
  if (!failure && !isOdd) return value;
  throw new UserError(failure?.message ?? `${name}:1 holds no settings.`, {
    code: 'unreadable-store',
    hint: 'Mend it first: without it, the format of the store is unknown.',
  });
}

/** A setting must have the type of its default. */
function settingReader(files: Files, name: string, config: unknown) {
  return async <Value>(
    keys: string[],
    byDefault: Value,
    isValid: (value: Value) => boolean,
    valid: string,
  ): Promise<Value> => {
    const value = valueAt(config, ...keys) ?? byDefault;
    const isOfType = (one: unknown): one is Value => typeof one === typeof byDefault;
    if (isOfType(value) && isValid(value)) return value;
    const file = await readText(
      files.snapshot,
      locate(files.snapshot, name)?.path ?? name,
      files.policy.limits.maxFileBytes,
    );
    const { start } = await placeText(file, keys, keys.at(-1) ?? '');
    throw new UserError(`${file.where(start)} has the unknown ${keys.join('.')} ${JSON.stringify(value)}.`, {
      code: 'unreadable-store',
      hint: `It must be ${valid}.`,
    });
  };
}

/** Format 3 keeps signed events, and they still rule after a rollback has set the version back. */
function refuseNewer(snapshot: Snapshot, folder: string, config: unknown, identity: unknown): void {
  const frozen = locate(snapshot, `${folder}/records/RECORDS-FROZEN.md`) ? NEWEST_FORMAT + 1 : undefined;
  const newer = [valueAt(identity, 'format'), valueAt(config, 'version'), frozen].find(
    (format) => format !== undefined && format !== null && !(Number(format) <= NEWEST_FORMAT),
  );
  if (newer === undefined) return;
  throw new Refusal(
    `${folder} has format ${JSON.stringify(newer)}, and this harness-gc knows formats up to ${NEWEST_FORMAT}. No files were modified.`,
    {
      code: 'unknown-store-format',
      hint: "Use Twining's own housekeeping, or upgrade harness-gc.",
    },
  );
}

function hasFileUnder(snapshot: Snapshot, folder: string): boolean {
  return listFolder(snapshot, folder).some(
    (path) => snapshot.entry(path)?.kind !== 'folder' || hasFileUnder(snapshot, path),
  );
}

/** A file that cannot be read may hold anything. */
async function headOf(files: Files, name: string, length: number): Promise<string> {
  const { value = '', failure } = await attempt(files, name, async (path) => {
    const [chunk = new Uint8Array()] = (await streamOf(files.snapshot, path))();
    return Buffer.from(chunk.subarray(0, length)).toString('latin1');
  });
  return failure ? '?' : value;
}

async function hasLegacyContent(files: Files, folder: string): Promise<boolean> {
  for (const name of ['blackboard.jsonl', 'decisions/index.json', 'graph/entities.json', 'graph/relations.json']) {
    if (/[^\s[\]]/.test(await headOf(files, `${folder}/${name}`, 65_536))) return true;
  }
  return listFolder(files.snapshot, `${folder}/decisions`).some(
    (path) => path.endsWith('.json') && nameOf(path) !== 'index.json',
  );
}
