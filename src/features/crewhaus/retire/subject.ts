// What is to be retired, and whether it may be. Nothing here writes.

import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Files } from '../../../core/check.ts';
import { compareText } from '../../../core/collections.ts';
import { Refusal, UserError } from '../../../core/errors.ts';
import { childOf, isInside } from '../../../core/paths.ts';
import { PROJECT } from '../../../core/plan/plan.ts';
import { amount } from '../../../core/text/phrases.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { NamedFolder } from '../../../engine/named-folder.ts';
import { dayOf, inState, orRefuse, SPEC_FILE, STATE, specNameIn, textIfAny } from '../format/layout.ts';
import { type Pin, readRegistry, registryName } from '../format/registry.ts';
import { loadRetention } from '../format/retention-file.ts';
import { movedSessions } from '../format/sessions.ts';
import { sharedStoreOf } from '../knowledge/shared-store.ts';
import { type Location, type LocationOptions, openLocation, runningDaemon } from '../retention/harness.ts';
import { describeWindow } from '../retention/verdict.ts';

import { linksOutOf, type RegistryPlace, refuseStrayFolders, refuseUnfit } from './places.ts';

export interface RetireOptions extends LocationOptions {
  /** A name, or a spec file. */
  spec?: string;
  archive?: string;
  /** The registry. */
  rootDir?: string;
  force?: boolean;
  forceUnverified?: boolean;
  ignoreAuditWindows?: boolean;
  ignoreDaemon?: boolean;
  pushKnowledge?: boolean;
  shared?: string;
}

export interface Subject extends Location {
  specName: string;
  /** Its folder in the registry. */
  entry: string;
  /** `.crewhaus`, from the root. */
  state: string;
  registry: RegistryPlace;
  versions: string[];
  archive: NamedFolder;
  activePins: Pin[];
  /** With `--push-knowledge`, the store. */
  shared: string | undefined;
}

export async function openSubject(options: RetireOptions): Promise<Subject> {
  const location = await openLocation(options);
  const { root, folder, files, now } = location;
  const spec = await orRefuse(() => textIfAny(files, childOf(folder, SPEC_FILE)));
  if (!spec)
    throw new UserError(`${options.cwd} has no ${SPEC_FILE}.`, {
      code: 'no-harness',
      hint: "Run it in the harness's own folder.",
    });
  const specName = await orRefuse(() => nameOfHarness(spec, options));
  const [state, entry] = [childOf(folder, STATE), registryName(specName)];
  const registry = registryPlace(location, options);
  const { pins, versions } = await orRefuse(() => pinsOf(location, registry, entry));
  const isActive = (pin: Pin): boolean => !pin.isDangling || (pin.spec === entry && pin.tenant === undefined);
  const activePins = pins.filter(isActive);
  const { windows } = await loadRetention(files, folder, now);
  const [daemon, moved] = [await runningDaemon(files, folder), await movedSessions(files, folder, options.env)];
  const archive = new NamedFolder(
    root,
    resolve(options.cwd, options.archive ?? freeName(options.cwd, `retired-${entry}-${dayOf(now)}`)),
    true,
  );

  const obstacles = [
    activePins.length > 0 && {
      code: 'active-pins',
      what: `${specName} has ${amount(activePins.length, 'active pin')}: ${activePins.map((pin) => describePin(pin, entry)).join(', ')}.`,
      way: 'Unpin them, or pass --force.',
      isLifted: options.force,
    },
    daemon !== undefined && {
      code: 'daemon-running',
      what: `${daemon}.`,
      way: 'Stop the daemon, or pass --ignore-daemon.',
      isLifted: options.ignoreDaemon,
    },
    windows.length > 0 && {
      code: 'audit-window',
      what: `The audit window ${windows.map(describeWindow).join(', and ')}.`,
      way: 'Wait for the window to close, or pass --ignore-audit-windows.',
      isLifted: options.ignoreAuditWindows,
    },
  ].filter((obstacle) => obstacle !== false);
  const standing = obstacles.filter(({ isLifted }) => !isLifted);
  if (standing[0])
    throw new Refusal(`${standing.map(({ what }) => what).join(' ')} No files were modified.`, {
      code: standing[0].code,
      hint: standing.map(({ way }) => way).join(' '),
    });
  refuseUnfit(location, state, archive, registry);
  const shared = options.pushKnowledge ? sharedStoreOf(options, dirname(options.cwd), options.cwd) : undefined;
  refuseStrayFolders(location, archive, registry, entry, { rootDir: options.rootDir, shared });

  const notes = [
    ...location.notes,
    ...obstacles.map(({ what }) => `Overridden: ${what}`),
    ...linksOutOf(location, state).map(
      (path) => `${path} is archived as a link. What it leads to is neither archived nor removed.`,
    ),
    ...pins.filter((pin) => !isActive(pin)).map((pin) => `The pin ${describePin(pin, entry)} leads to no version.`),
    ...(moved ? [`CREWHAUS_SESSION_DIR moves the sessions to ${moved}, which is neither archived nor removed.`] : []),
  ];
  return { ...location, notes, specName, entry, state, registry, versions, archive, activePins, shared };
}

export function registryPlace(
  { root, folder }: Location,
  { cwd, rootDir }: Pick<RetireOptions, 'cwd' | 'rootDir'>,
): RegistryPlace {
  if (rootDir === undefined) return { inner: 'specs' };
  const outer = new NamedFolder(root, resolve(cwd, rootDir));
  const [top, state] = [outer.at('.'), childOf(folder, STATE)];
  return top.root === PROJECT && isInside(top.path, state)
    ? { inner: top.path.slice(state.length + 1, -2) }
    : { outer };
}

/** A mistyped name has no pins, so it must never pass for the harness's own. */
async function nameOfHarness(own: TextFile, { cwd, spec }: RetireOptions): Promise<string> {
  const name = await specNameIn(own);
  if (spec === undefined || spec === name) return name;
  const file = resolve(cwd, spec);
  const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  const given = isFile ? await specNameIn(new TextFile(spec, fs.readFileSync(file))) : spec;
  if (given === name) return name;
  throw new UserError(`This folder's harness is ${name}, not ${given}.`, {
    code: 'wrong-spec',
    hint: "Check the name, or run the command in the other harness's folder.",
  });
}

/** All that lies in the state moves with it, so there the pins of every spec count. */
async function pinsOf(
  { files, folder }: Location,
  { inner, outer }: RegistryPlace,
  entry: string,
): Promise<{ pins: Pin[]; versions: string[] }> {
  if (outer && !outer.contents().entry(''))
    throw new UserError(`There is no registry at ${outer.folder}.`, {
      code: 'no-such-path',
      hint: 'Check the value of --root-dir.',
    });
  const outside: Files | undefined = outer && { ...files, snapshot: outer.contents() };
  const own = await (outside
    ? readRegistry(outside, '', entry)
    : readRegistry(files, inState(folder, inner ?? '').replace(/\/$/, '')));
  const others = inner === 'specs' ? [] : (await readRegistry(files, inState(folder, 'specs'))).pins;
  const order = (pin: Pin): string => [Number(pin.spec !== entry), pin.spec, pin.tenant ?? '', pin.env].join('\0');
  return {
    pins: [...own.pins, ...others].sort((a, b) => compareText(order(a), order(b))),
    versions: own.versions.get(entry) ?? [],
  };
}

function describePin({ spec, env, version, tenant }: Pin, entry: string): string {
  const whose = [spec !== entry && spec, tenant !== undefined && `tenant ${tenant}`].filter(Boolean).join(', ');
  return `${env}→${version}${whose && ` (${whose})`}`;
}

/** A retirement that failed has left its log under the usual name. */
function freeName(cwd: string, name: string, number = 1): string {
  const candidate = number === 1 ? name : `${name}-${number}`;
  return fs.existsSync(join(cwd, candidate)) ? freeName(cwd, name, number + 1) : candidate;
}
