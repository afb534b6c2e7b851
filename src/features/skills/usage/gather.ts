import { dirname, join } from 'node:path';
import type { CheckContext } from '../../../core/check.ts';
import { compareText, unique } from '../../../core/collections.ts';
import { childOf, foldersUpFrom, HOME, isInside, parentOf } from '../../../core/paths.ts';
import { searching } from '../../../core/recording.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { listed } from '../../../core/text/phrases.ts';
import { tokensIn } from '../../../core/text/tokens.ts';
import type { Personal } from '../../../core/usage.ts';
import { Reader } from '../../../documents/reader.ts';
import { listOf, textAt, valueAt } from '../../../formats/data.ts';
import { classify } from '../../../formats/hosts/agent-files.ts';
import { readFrontMatter, textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { offerAt, tokensOfOffer } from '../../loading/index.ts';
import { readSidecar } from '../sidecar.ts';
import type { Facts, SkillFacts } from './facts.ts';
import { type Installed, installedSkills } from './inventory.ts';
import { mentionsOf } from './mentions.ts';
import { type HostSettings, hostSettingsOf } from './terms.ts';

interface Setting {
  context: CheckContext;
  personal: Personal;
  settings: HostSettings;
  all: Installed[];
  isCommitted(path: string): boolean;
}

export async function gatherFacts(context: CheckContext, personal: Personal): Promise<Facts> {
  const reader = new Reader(context);
  const all = installedSkills(context, personal);
  const [settings, mentions, isCommitted] = await Promise.all([
    hostSettingsOf(context, personal.env, reader),
    mentionsOf(context, personal, all),
    commitTest(context, personal),
  ]);
  const unreadable = [...reader.problems.map(({ file }) => file), ...mentions.unreadable].filter(
    (file) => !all.some(({ folder }) => folder !== undefined && isInside(file, folder)),
  );
  // Unreadable is not empty: such a file may hold a skill, or enable AutoHarness.
  const whyIncomplete = unreadable.length > 0 ? `${listed(unique(unreadable))} cannot be read` : undefined;
  const skills = all.map(async (skill): Promise<SkillFacts> => {
    const facts = await factsOf(skill, { context, personal, settings, all, isCommitted });
    return { ...facts, ...mentions.of(skill), onlyByName: facts.onlyByName ?? whyIncomplete };
  });
  const { terms, hasAutoHarness, notes } = settings;
  return {
    skills: (await Promise.all(skills)).sort((a, b) => compareText(b.layer, a.layer) || compareText(a.name, b.name)),
    ...{ terms, hasAutoHarness },
    notes: [...notes, ...(whyIncomplete ? [`${whyIncomplete}, so skills are archived only by name.`] : [])],
  };
}

async function factsOf(
  skill: Installed,
  setting: Setting,
): Promise<Omit<SkillFacts, 'mentions' | 'namedBy' | 'preloadedBy'>> {
  const { context, settings, isCommitted } = setting;
  const { name, layer, aliases, real, folder } = skill;
  const reader = new Reader(context);
  const file = folder === undefined ? undefined : await reader.text(`${folder}/SKILL.md`);
  const frontMatter = file && (await readFrontMatter(file));
  const description =
    textOf(frontMatter, 'description') ||
    (/^[^\s#].*/m.exec(file?.text.slice(frontMatter?.extent.end ?? 0) ?? '')?.[0] ?? '');
  const { isByAgent, sidecar } = await sidecarOf(skill, setting, reader);
  const notOffered = await whyNotOffered(
    skill,
    setting,
    reader,
    /^(?:true|yes|on|1)$/i.test(textOf(frontMatter, 'disable-model-invocation')),
  );
  const { pinned, adopted } = context.policy.skills[layer];
  const isLinked = aliases.some(({ isLink }) => isLink);
  return {
    ...{ name, layer, aliases, real, sidecar },
    description: redact(description).replace(/\s+/g, ' ').slice(0, 200),
    category: textOf(frontMatter, 'category').replace(/\s+/g, ' ').slice(0, 60) || 'general',
    tokens: notOffered && aliases.some(({ host }) => host) ? 0 : await tokensOf(context, skill),
    isManaged: isByAgent || adopted.includes(name),
    isPinned: pinned.includes(name),
    isCommitted: aliases.some(({ place }) => isCommitted(place)),
    doubt: reader.problems[0]?.message.replace(/\.$/, '') ?? notOffered,
    onlyByName: isLinked
      ? 'it is linked'
      : folder === undefined || context.snapshot.entry(`${folder}/.git`)
        ? 'it is a repository of its own'
        : settings.hasAutoHarness && isByAgent
          ? 'AutoHarness is enabled, and looks after it'
          : undefined,
  };
}

/** Of one that lies beyond the project and the home folder, only the name is known. */
async function tokensOf(context: CheckContext, { name, aliases, folder }: Installed): Promise<number> {
  const offers = await Promise.all(
    aliases.map(({ path }) => {
      const found = { kind: 'skill', name: `${path}/SKILL.md`, path: `${folder}/SKILL.md` } as const;
      return folder === undefined
        ? undefined
        : offerAt(context, { ...found, home: classify(found.name)?.home ?? HOME });
    }),
  );
  return (
    (await tokensOfOffer(
      context,
      offers.filter((offer) => offer !== undefined),
    )) || tokensIn(`- ${name}\n`)
  );
}

/** Why no host offers it to the model. */
async function whyNotOffered(
  { name, layer, aliases, folder }: Installed,
  { context, personal, settings, all }: Setting,
  reader: Reader,
  isForPeople: boolean,
): Promise<string | undefined> {
  const reasons = aliases.map(async ({ host, listedAs, absolute }) => {
    if (host === undefined) return 'only hosts that leave no transcript load its folder';
    if (host === 'codex') {
      const policy = folder === undefined ? undefined : await reader.data(`${folder}/agents/openai.yaml`);
      const config = listOf(valueAt(await new Reader(context).data('~/.codex/config.toml'), 'skills', 'config'));
      const isOff = config.some(
        (one) =>
          valueAt(one, 'enabled') === false &&
          personal.realPathOf(textAt(one, 'path').replace(/[/\\]SKILL\.md$/, '')) === personal.realPathOf(absolute),
      );
      return isOff || valueAt(policy, 'policy', 'allow_implicit_invocation') === false
        ? 'it is muted, so it costs no context'
        : undefined;
    }
    const isShadowed =
      layer === 'project' &&
      all.some(
        (other) =>
          other.layer === 'global' &&
          other.aliases.some((alias) => alias.host === 'claude' && alias.listedAs === listedAs),
      );
    if (isShadowed) return `the global skill ${name} takes its place`;
    return isForPeople || !['on', undefined].includes(settings.overrides.get(listedAs)?.toString())
      ? 'it is muted, so it costs no context'
      : undefined;
  });
  const found = await Promise.all(reasons);
  return found.includes(undefined) ? undefined : found[0];
}

/** Both revisions of AutoHarness's counters. They are only ever read. */
async function sidecarOf(
  { folder, aliases }: Installed,
  { context, isCommitted }: Setting,
  reader: Reader,
): Promise<Pick<SkillFacts, 'sidecar'> & { isByAgent: boolean }> {
  const path = `${folder}/.sidecar.json`;
  const data = folder === undefined ? undefined : await reader.parse(path, readSidecar);
  if (!data) return { isByAgent: false };
  const counterFile = `${parentOf(parentOf((aliases.find(({ host }) => host === 'claude') ?? aliases[0])?.path ?? ''))}/autoharness/requests`;
  const counter = /^\s*(\d+)\s*$/.exec((await new Reader(context).text(counterFile))?.text ?? '')?.[1];
  // An anchor that came with a clone was set against somebody else's counter.
  const isComparable =
    counter !== undefined && (!isCommitted(path) || isCommitted(locate(context.snapshot, counterFile)?.path ?? ''));
  const { isByAgent, anchor, ...counts } = data;
  return {
    isByAgent,
    sidecar: { ...counts, anchor, opportunity: isComparable ? Math.max(Number(counter) - anchor, 0) : undefined },
  };
}

/** Where git cannot say, whatever lies in a repository counts as committed. */
async function commitTest({ snapshot, history }: CheckContext, personal: Personal): Promise<(path: string) => boolean> {
  const home = personal.realPathOf(personal.absolute(HOME));
  const hasRepository = (folder: string | undefined): boolean =>
    folder !== undefined &&
    (personal.realPathOf(join(folder, '.git')) !== undefined ||
      (folder !== home && dirname(folder) !== folder && hasRepository(dirname(folder))));
  // Only the files of skills are looked up in it, and asking for those is noted below.
  const added = new Set(searching((await history.past()).uncommitted.added));
  return (path) => {
    // A host's folder may be a link into a repository of dotfiles, which the snapshot does not show.
    if (isInside(path, HOME) && hasRepository(personal.realPathOf(personal.absolute(parentOf(path))))) return true;
    const isInRepository = foldersUpFrom(parentOf(path)).some(
      (folder) => (folder !== '' || !isInside(path, HOME)) && snapshot.entry(childOf(folder, '.git')),
    );
    if (isInside(path, HOME) || history.absence !== undefined)
      return isInRepository && (isInside(path, HOME) || !history.absence?.includes('no commit yet'));
    return [path, ...snapshot.paths.filesUnder(path)].some((file) => snapshot.paths.hasFile(file) && !added.has(file));
  };
}
