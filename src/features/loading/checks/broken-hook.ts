import type { Check, CheckContext } from '../../../core/check.ts';
import type { Fix, Observation } from '../../../core/finding.ts';
import { nameOf } from '../../../core/paths.ts';
import { textFix, wholeFile } from '../../../documents/edit.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { removalOf } from '../../../formats/data-places.ts';
import { CLINE_EVENTS } from '../../../formats/hosts/hook-hosts.ts';
import type { HookGroup, HookHandler } from '../../../formats/hosts/hooks.ts';
import { rejectedSettings } from '../context/misread.ts';
import { deadGroups, eventMeantBy } from '../hooks/dead-groups.ts';
import { type HookFile, hookFilesOf, launchesOfHandler } from '../hooks/hook-files.ts';
import { missingTaskOf } from '../hooks/hook-tasks.ts';
import { portablePathFix } from '../hooks/portable-path.ts';
import type { Launch } from '../launch/launches.ts';
import { describeScriptFault, findScriptFault, notExecutable, type ScriptFault } from '../launch/script-fault.ts';

interface Faulty {
  group: HookGroup;
  handler: HookHandler;
  launch: Launch;
  fault: ScriptFault;
}

export const brokenHook: Check = {
  id: 'broken-hook',
  category: 'harness',
  summary: 'A hook cannot start, or never fires.',
  explanation: `Reads the hooks of Claude Code (settings, plugins, and the front matter of skills and subagents), Codex, Cursor, Copilot, Gemini CLI, Windsurf and Cline. No hook is ever run.

- **error**: its script or package script is missing or not executable, its event is misspelt, its entry has the wrong shape, or its matcher can match nothing. The message says so when the failure blocks tool calls or prompts, as a missing Python script does.
- **warning**: its event is unknown, one alternative of its matcher is dead, or its script is named by a path in one person's checkout. So is a settings file that Claude Code or Codex skips, since it has a comment or a trailing comma, or is in UTF-16.
- **info**: its script is missing and git ignores it, so it may be built or installed later.

A command that tests for its script first, or ends in \`|| true\`, is fine.

Repointing to a renamed script is a safe fix, and so is making a script executable, unless it was so once and may have been switched off. Removing the entries of a deleted script, naming a script from the project's root, and mending the letter case of an event or a matcher, are for review. A similar name is only suggested.`,
  needs: [],

  async find(context) {
    const [hooks, rejected] = await Promise.all([brokenHooks(context), rejectedSettings(context, 'hooks')]);
    return outcomeInScope(context, { ...hooks, observations: [...rejected, ...hooks.observations] }, 'no hooks');
  },
};

async function brokenHooks(context: CheckContext): Promise<Examined> {
  const { hookFiles, problems } = await hookFilesOf(context);
  const cline = [
    ...context.snapshot.paths.children('.clinerules/hooks'),
    ...context.userFiles.children('~/Documents/Cline/Hooks'),
  ];
  const found = await Promise.all(
    hookFiles.flatMap((hookFile) => [deadGroups(hookFile), brokenCommands(context, hookFile)]),
  );
  return {
    observations: [...found.flat(), ...cline.flatMap((path) => judgeClineHook(context, path) ?? [])],
    files: [...hookFiles.map(({ file }) => file.path), ...cline],
    problems,
  };
}

async function brokenCommands(context: CheckContext, hookFile: HookFile): Promise<Observation[]> {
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
      message: block ? `${found.message.replace(/; did you mean.*/, '')}, so it ${block.effect}` : found.message,
      evidence: [...found.evidence, ...(block ? [{ text: block.reason }] : [])],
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
  const effect = Object.hasOwn(host.blocks, group.event) ? host.blocks[group.event] : undefined;
  if (effect === undefined || handler.isAsync || fault.severity !== 'error') return undefined;
  if (handler.failsClosed) return { effect, reason: 'on this event, any failure of a hook is a refusal' };
  if (/\|\|\s*exit\s+2\b/.test(handler.command))
    return { effect, reason: 'the command exits with 2 on any failure, and 2 is a refusal' };
  const program = launch.words.map(({ value }) => nameOf(value)).find((name) => /^(?:python[\d.]*|py|uv)$/.test(name));
  return program && fault.kind === 'missing'
    ? { effect, reason: `${program} exits with 2 when its script is missing, and 2 is a refusal` }
    : undefined;
}

/** One fix for all the hooks that do nothing but run this script, so that any of their findings removes them all. */
async function removal({ file }: HookFile, own: Faulty, faulty: Faulty[]): Promise<Fix | undefined> {
  const isRemovable = ({ fault, handler }: Faulty): boolean =>
    fault.kind === 'missing' && fault.severity === 'error' && !fault.heir && launchesOfHandler(handler).length === 1;
  if (!isRemovable(own)) return undefined;
  const doomed = faulty.filter((one) => isRemovable(one) && one.fault.script.path === own.fault.script.path);
  const handlers = doomed.map(({ handler }) => handler);
  const keys = doomed.map(
    ({ group, handler }) =>
      (group.handlers.every((one) => handlers.includes(one)) && group.size === group.handlers.length ? group : handler)
        .keys,
  );
  const spans = await removalOf(file, keys, 1);
  return (
    spans &&
    textFix(
      file,
      spans.map((span) => ({ span, text: '' })),
      false,
      [{ path: own.fault.script.path, state: 'absent' }],
    )
  );
}

function judgeClineHook(context: CheckContext, path: string): Observation | undefined {
  const name = nameOf(path);
  if (context.snapshot.entry(path)?.kind !== 'file' || name.endsWith('.ps1')) return undefined;
  if (CLINE_EVENTS.includes(name)) {
    const fault = notExecutable(context, { path, rest: path }, path);
    if (!fault) return undefined;
    // Cline's own switch for a hook is this bit.
    const fix: Fix | undefined = fault.fix && { ...fault.fix, safety: 'review' };
    return {
      severity: 'warning',
      ...wholeFile(path),
      message: `Cline does not run this ${name} hook: it is not executable`,
      evidence: fault.evidence,
      fix,
    };
  }
  const meant = eventMeantBy(name.replace(/\.\w+$/, ''), CLINE_EVENTS);
  if (!meant || context.snapshot.entry(path.slice(0, -name.length) + meant)) return undefined;
  const evidence = [{ text: 'a hook must have the exact name of its event, with no extension' }];
  return {
    severity: 'warning',
    ...wholeFile(path),
    message: `Cline does not run this file; did you mean ${meant}?`,
    evidence,
    suggestion: meant,
  };
}
