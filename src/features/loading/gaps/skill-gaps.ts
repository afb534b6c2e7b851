import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { nameOf, parentOf } from '../../../core/paths.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { discover } from '../../../documents/discover.ts';
import { wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Host, SHARED_SKILLS } from '../../../formats/hosts/hosts.ts';
import { hasOnlyInstructions, setupsOf } from '../context/setup.ts';
import { startsOf } from '../context/start.ts';
import { isLeftBehind } from '../context/use.ts';
import { isFoundBy, type Skill, skillsLoadedBy, skillsOf } from '../skill-files/skills.ts';
import { bridgeFix, isMadeLocally, link } from './bridges.ts';

/** One finding for each folder that skills would have to be linked into. */
export async function skillGaps(context: CheckContext): Promise<Observation[]> {
  const setups = setupsOf(context);
  const skills = (await skillsOf(context)).filter(
    (skill) => skill.home === '' && skill.depth === 1 && setups.some(({ host }) => isFoundBy(host, skill)),
  );
  const distinct = [...groupBy(skills, ({ id }) => id).values()].flatMap(
    (names) => names.find(({ name, file }) => name === file.path) ?? names.slice(0, 1),
  );
  const gaps = await Promise.all(
    setups
      .filter(({ isClear }) => isClear)
      .map(async ({ host }) => ({ host, ...(await gapOf(context, host, distinct)) })),
  );
  const open = gaps.filter(({ missed }) => missed.length > 0);
  const found = [
    ...groupBy(open, ({ host, missed }) => [bridgeRootOf(host), ...missed.map(({ id }) => id)].join('\0')).values(),
  ];
  return found.flatMap((same) =>
    same.slice(0, 1).flatMap(
      ({ host, missed }) =>
        describe(
          context,
          same.map((gap) => gap.host),
          bridgeRootOf(host),
          missed,
          same.every(({ mayBeMeant }) => mayBeMeant),
        ) ?? [],
    ),
  );
}

function bridgeRootOf({ skillRoots }: Host): string {
  return skillRoots.includes(SHARED_SKILLS) ? SHARED_SKILLS : (skillRoots[0] ?? SHARED_SKILLS);
}

async function gapOf(
  context: CheckContext,
  host: Host,
  skills: Skill[],
): Promise<{ missed: Skill[]; mayBeMeant: boolean }> {
  const loaded = await skillsLoadedBy(context, host);
  const folder = parentOf(host.skillRoots[0] ?? '');
  // A host may have the same thing as a command or a subagent, or under a prefix.
  const others = (await discover(context)).agentFiles.filter(
    ({ kind, name }) => kind !== 'skill' && name.startsWith(`${folder}/`),
  );
  const names = new Set(
    [...loaded.map(({ id }) => id), ...others.map(({ name }) => nameOf(name).replace(/\..*/, ''))].flatMap((id) => [
      id,
      id.replace(/^[^-]+-/, ''),
    ]),
  );
  const missed = skills.filter(
    ({ id, file }) =>
      !names.has(id) && !id.startsWith('source-command-') && !loaded.some((other) => other.file === file),
  );
  const isMade = await Promise.all(
    missed.map(async ({ id }) =>
      (
        await Promise.all(
          host.skillRoots
            .filter((root) => root[0] === '.')
            .slice(0, 2)
            .map((root) => isMadeLocally(context, `${root}/${id}`, true)),
        )
      ).includes(true),
    ),
  );
  const open = missed.filter((_, at) => !isMade[at]);
  // A host that has skills of its own, or next to nothing, may be meant to do without those in another host's folder.
  const isApart = loaded.some(({ home }) => home === '') || hasOnlyInstructions(context, host);
  const mayDoWithout = isApart && !open.some(({ root }) => root === SHARED_SKILLS);
  const mayBeMeant =
    open.length > 0 && (mayDoWithout || (await isToldOf(context, host, open)) || (await isLeftBehind(context, host)));
  return { missed: open, mayBeMeant };
}

/** Its instructions name the folder, so the agent can open them as plain files. */
async function isToldOf(context: CheckContext, host: Host, skills: Skill[]): Promise<boolean> {
  const files = (await startsOf(context)).find((start) => start.host === host)?.files ?? [];
  const texts = await Promise.all(files.map((path) => new Reader(context).text(path)));
  return skills.every(({ root }) => root !== undefined && texts.some((file) => file?.text.includes(root)));
}

function describe(
  context: CheckContext,
  hosts: Host[],
  root: string,
  missed: Skill[],
  mayBeMeant: boolean,
): Observation | undefined {
  const [first] = missed;
  if (!first) return undefined;
  const names = listed(hosts.map(({ name }) => name));
  const isOneFolder = missed.every((skill) => skill.root === first.root);
  const links =
    !context.snapshot.entry(root) && isOneFolder && first.root
      ? [link(root, first.root)]
      : missed.map(({ id, name }) => link(`${root}/${id}`, parentOf(name)));
  const what =
    missed.length === 1 ? 'this skill' : `${amount(missed.length, 'skill')}${isOneFolder ? ` of ${first.root}` : ''}`;
  return {
    // About half of all skills that a host misses were written for another host.
    severity: 'info',
    ...wholeFile(first.file.path),
    subject: names,
    message: `${names} ${hosts.length > 1 ? 'do' : 'does'} not load ${what}`,
    evidence: [
      ...(missed.length > 1 ? [{ text: listed(missed.map(({ id }) => id)) }] : []),
      { text: `the bridge is ${links.length > 1 ? `a link for each in ${root}` : `a link from ${links[0]?.path}`}` },
    ],
    fix: mayBeMeant ? undefined : bridgeFix(context, links),
  };
}
