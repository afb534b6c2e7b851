// Commands whose script or package script is not there, or cannot be started.

import type { CheckContext } from '../../../core/check.ts';
import type { Evidence, Fix, Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { jsonRemoval } from '../../../documents/json-removal.ts';
import type { HookGroup, HookHandler } from '../../../formats/hosts/hooks.ts';
import { entryOf } from '../../../formats/hosts/tables.ts';
import type { Launch } from '../launch/launches.ts';
import { describeScriptFault, findScriptFault, type ScriptFault } from '../launch/script-fault.ts';
import { type HookFile, launchesOfHandler } from './hook-files.ts';
import { missingTaskOf } from './hook-tasks.ts';
import { portablePathFix } from './portable-path.ts';

interface Faulty {
  group: HookGroup;
  handler: HookHandler;
  launch: Launch;
  fault: ScriptFault;
}

export async function brokenCommands(context: CheckContext, hookFile: HookFile): Promise<Observation[]> {
  const { file, origin, isShared, groups } = hookFile;
  const launches = groups.flatMap((group) =>
    group.handlers.flatMap((handler) => launchesOfHandler(handler).map((launch) => ({ group, handler, launch }))),
  );
  const judged = await Promise.all(
    launches.map(async (one) => ({
      ...one,
      fault: await findScriptFault(context, origin, one.launch, { file: file.path, isShared }),
    })),
  );
  const faulty = judged.filter((one): one is Faulty => one.fault !== undefined);
  const scripts = faulty.map(async (one): Promise<Observation> => {
    const found = await describeScriptFault(one.fault, file, one.handler.keys, `the ${one.group.event} hook`);
    const block = blockOf(hookFile, one);
    return {
      ...found,
      // A script that is still to be built or installed stops a fresh clone all the same.
      severity: block && found.severity === 'info' ? 'warning' : found.severity,
      message: block ? `${found.message.replace(/; did you mean.*/, '')}, so it ${block.effect}` : found.message,
      evidence: [...found.evidence, ...(block ? [{ text: block.reason }] : letsThrough(hookFile, one))],
      isUrgent: block !== undefined,
      fix:
        found.fix ??
        (await portablePathFix(hookFile, one.handler, one.fault)) ??
        (await removal(hookFile, one, faulty)),
    };
  });
  const tasks = launches.map(({ group, handler, launch }) =>
    missingTaskOf(context, hookFile, group.event, handler, launch),
  );
  return (await Promise.all([...scripts, ...tasks])).filter((one) => one !== undefined);
}

function blockOf(
  { host }: HookFile,
  { group, handler, launch, fault }: Faulty,
): { effect: string; reason: string } | undefined {
  const effect = entryOf(host.blocks, group.event);
  if (effect === undefined || handler.isAsync || fault.kind === 'one-machine') return undefined;
  if (handler.failsClosed || host.refusesOn === 'all')
    return { effect, reason: 'on this event, any failure of a hook is a refusal' };
  // Node exits with 1, and a shell with 126 or 127.
  if (host.refusesOn === 'all-but-1' && (launch.isDirect || /^(?:ba|z)?sh$/.test(launch.words[0]?.value ?? '')))
    return { effect, reason: 'any exit status but 0 and 1 is a refusal' };
  if (/\|\|\s*exit\s+2\b/.test(handler.command))
    return { effect, reason: 'the command exits with 2 on any failure, and 2 is a refusal' };
  const program = launch.words.map(({ value }) => nameOf(value)).find((name) => /^(?:python[\d.]*|py|uv)$/.test(name));
  return program && fault.kind === 'missing'
    ? { effect, reason: `${program} exits with 2 when its script is missing, and 2 is a refusal` }
    : undefined;
}

/** Some releases of sh exit with 2 when their script is missing, and others with 127. */
function letsThrough({ host }: HookFile, { group, launch, fault }: Faulty): Evidence[] {
  const isGuard = host.toolEvents.includes(group.event) && entryOf(host.blocks, group.event) !== undefined;
  const isKnown = launch.isDirect || /^(?:bash|node)$/.test(launch.words[0]?.value ?? '');
  return isGuard && isKnown && fault.severity === 'error'
    ? [{ text: 'a hook that fails does not stop the tool call, so this one guards nothing' }]
    : [];
}

/** One fix for all the hooks that do nothing but run this script, so that any of their findings removes them all. */
async function removal({ file }: HookFile, own: Faulty, faulty: Faulty[]): Promise<Fix | undefined> {
  const isRemovable = ({ fault, handler }: Faulty): boolean =>
    fault.kind === 'missing' && fault.severity === 'error' && !fault.heir && launchesOfHandler(handler).length === 1;
  if (!isRemovable(own)) return undefined;
  const removed = faulty.filter((one) => isRemovable(one) && one.fault.script.path === own.fault.script.path);
  const handlers = removed.map(({ handler }) => handler);
  const keys = removed.map(
    ({ group, handler }) =>
      (group.handlers.every((one) => handlers.includes(one)) && group.size === group.handlers.length ? group : handler)
        .keys,
  );
  return jsonRemoval(file, keys, 1, [{ path: own.fault.script.path, state: 'absent' }]);
}
