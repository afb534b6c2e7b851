import { sole, unique } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { listed } from '../../../core/text/phrases.ts';
import { placeOf, textFix } from '../../../documents/edit.ts';
import { essenceOf, isTypo } from '../../../documents/names.ts';
import { placeText } from '../../../formats/data-places.ts';
import { HOOK_HOSTS } from '../../../formats/hosts/hook-hosts.ts';
import type { HookGroup } from '../../../formats/hosts/hooks.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import type { HookFile } from './hook-files.ts';
import { findDeadMatcher } from './matchers.ts';

/** Hooks that the host never starts, whatever their commands are. */
export async function deadGroups(hookFile: HookFile): Promise<Observation[]> {
  const { groups, host } = hookFile;
  const unknown = unique(groups.map(({ event }) => event)).filter((event) => !host.events.includes(event));
  // Unknown events that are no misspellings come from another tool's format, and are reported as one fault.
  const [alien, ...moreAlien] = unknown.filter((event) => !eventMeantBy(event, host.events));
  const found = [
    ...groups.filter(({ event }) => host.events.includes(event)).map((group) => judgeGroup(hookFile, group)),
    ...unknown
      .filter((event) => !moreAlien.includes(event))
      .map((event) => unknownEvent(hookFile, event, event === alien ? moreAlien : [])),
  ];
  return (await Promise.all(found)).filter((one) => one !== undefined);
}

export function eventMeantBy(written: string, events: string[]): string | undefined {
  const essence = essenceOf(written, true);
  return (
    events.find((event) => essenceOf(event, true) === essence) ??
    sole(events.filter((event) => isTypo(essenceOf(event, true), essence)))
  );
}

async function unknownEvent({ file, host, groups }: HookFile, event: string, others: string[]): Promise<Observation> {
  const span = await placeText(file, ['hooks', event], event);
  const meant = eventMeantBy(event, host.events);
  const owner = Object.values(HOOK_HOSTS).find(({ events }) => events.includes(event));
  const { name } = HOSTS[host.id];
  const isSure = host.hasAllEvents && meant !== undefined;
  // A second key of the same name would hide the first.
  const isFree = meant !== undefined && !groups.some((group) => group.event === meant);
  // Another letter case or separator is the same name. A typo is a guess.
  const isSameName = meant !== undefined && essenceOf(meant, true) === essenceOf(event, true);
  return {
    severity: isSure ? 'error' : meant || host.hasAllEvents ? 'warning' : 'info',
    ...placeOf(file, span),
    message: `${name} has no hook event ${event}, so these hooks never run${meant ? `; did you mean ${meant}?` : ''}`,
    evidence: [
      {
        text: owner
          ? `it is an event of ${HOSTS[owner.id].name}`
          : `it is none of the ${host.events.length} documented events`,
      },
      ...(others.length > 0 ? [{ text: `the same holds for ${listed(others)}` }] : []),
    ],
    suggestion: meant,
    fix: isFree && isSameName && span.end > span.start ? textFix(file, [{ span, text: meant }], false, []) : undefined,
  };
}

async function judgeGroup(
  { file, host }: HookFile,
  { event, keys, matcher, isMisshapen, handlers }: HookGroup,
): Promise<Observation | undefined> {
  const { name } = HOSTS[host.id];
  if (isMisshapen) {
    const shape = host.shape === 'flat' ? '[{"command": …}]' : '[{"hooks": [{"type": "command", "command": …}]}]';
    return {
      severity: 'error',
      ...placeOf(file, await placeText(file, keys, handlers.length > 0 ? 'command' : event)),
      message: `${name} does not run this ${event} hook: it has the wrong shape`,
      evidence: [{ text: `an event takes ${shape}` }],
    };
  }
  const dead = typeof matcher === 'string' ? findDeadMatcher(host, event, matcher) : undefined;
  if (!dead) return undefined;
  const span = await placeText(file, [...keys, 'matcher'], dead.part);
  return {
    severity: dead.isWhole ? 'error' : 'warning',
    ...placeOf(file, span),
    message: dead.isWhole
      ? `the ${event} hook never runs: its matcher ${dead.part} matches nothing`
      : `${dead.part} in the matcher of the ${event} hook matches nothing`,
    evidence: [{ text: dead.reason }],
    suggestion: dead.meant,
    fix:
      dead.meant && dead.isWhole && span.end > span.start
        ? textFix(file, [{ span, text: dead.meant }], false, [])
        : undefined,
  };
}
