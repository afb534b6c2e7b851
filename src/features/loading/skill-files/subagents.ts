import { formerAgentsOf, heirOfAgent, presentAgentsOf } from '../../../claims/symbols/agent-names.ts';
import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { HOME, nameOf, parentOf, stemOf } from '../../../core/paths.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { placeOf, textFix, wholeFile } from '../../../documents/edit.ts';
import { neverEvidence } from '../../../documents/evidence.ts';
import { isShelved, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { valueAt } from '../../../formats/data.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { isOn } from '../../../formats/hosts/rules.ts';
import {
  type FrontMatter,
  fieldOf,
  itemsOf,
  readFrontMatter,
  type Scalar,
  textOf,
} from '../../../formats/markdown/front-matter-fields.ts';
import { pathReadersOf, readersEvidence } from '../context/path-readers.ts';
import { skillsLoadedBy } from './skills.ts';

export interface Subagent {
  name: string;
  home: string;
  file: TextFile;
  frontMatter: FrontMatter | undefined;
}

/** Those of Claude Code, whose rules are documented. */
export async function subagentsOf(context: CheckContext): Promise<Subagent[]> {
  const subagents = new Map<string, Subagent>();
  for (const { kind, name, path, home } of (await discover(context)).agentFiles) {
    const isClaudes = kind === 'subagent' && (/(?:^|\/)\.claude\/agents\//.test(name) || !/(?:^|\/)\./.test(name));
    const file =
      isClaudes && !templateAround(name) && !isShelved(home) ? await new Reader(context).text(path) : undefined;
    if (file && !subagents.has(path))
      subagents.set(path, { name, home, file, frontMatter: await readFrontMatter(file) });
  }
  return [...subagents.values()];
}

export async function judgeSubagents(context: CheckContext, subagents: Subagent[]): Promise<Observation[]> {
  const preloads = subagents.flatMap((agent) =>
    itemsOf(agent.file, fieldOf(agent.frontMatter, 'skills')?.value).map((skill) =>
      judgePreload(context, agent, skill),
    ),
  );
  // In a plugin the file's name serves as the subagent's.
  const own = subagents.filter(({ name }) => name.includes('.claude/agents/'));
  return [
    ...(await Promise.all(own.map((agent) => missingKeys(context, agent)))).flat(),
    ...duplicates(own),
    ...(await Promise.all(preloads)).filter((one) => one !== undefined),
  ];
}

async function missingKeys(context: CheckContext, { name, file, frontMatter }: Subagent): Promise<Observation[]> {
  const missing = ['name', 'description'].filter((key) => {
    const value = fieldOf(frontMatter, key)?.value;
    return value === undefined || value.start === value.end;
  });
  const isGuide = /^[A-Z_]/.test(nameOf(name)) || /^(?:readme|index)$/.test(stemOf(name));
  if (missing.length === 0 || (missing.length === 2 && isGuide)) return [];
  const readers = await pathReadersOf(context, name);
  // Without a key that only a subagent needs, it may be a prompt or a note that merely lives here.
  const isMeant = ['description', 'tools', 'model'].some((key) => fieldOf(frontMatter, key));
  const isBelow = missing.length === 2 && !parentOf(name).endsWith('.claude/agents');
  const isAside = isBelow || (!isMeant && readers.length > 0);
  const severity = readers.length === 0 && (isMeant || missing.length === 1) ? 'error' : 'warning';
  const message = `Claude Code does not load this subagent: it has no ${frontMatter ? missing.join(' and no ') : 'front matter'}`;
  const evidence = [
    { text: 'a subagent must start with front matter that gives its name and description' },
    ...readersEvidence(readers),
  ];
  return [{ severity: isAside ? 'info' : severity, ...wholeFile(file.path), message, evidence }];
}

function duplicates(subagents: Subagent[]): Observation[] {
  const named = subagents.filter(
    ({ frontMatter }) => textOf(frontMatter, 'name') !== '' && fieldOf(frontMatter, 'description'),
  );
  return [...groupBy(named, ({ home, frontMatter }) => `${home}\0${textOf(frontMatter, 'name')}`).values()].flatMap(
    ([first, ...others]) => {
      const value = fieldOf(first?.frontMatter, 'name')?.value;
      const rivals = others.filter(({ file }) => file.text !== first?.file.text).map(({ file }) => file.path);
      if (!first || !value || rivals.length === 0) return [];
      const message = `${rivals.length + 1} subagents are named ${first.file.slice(value)}, and only one of them loads`;
      return [
        {
          severity: 'warning' as const,
          ...placeOf(first.file, value),
          message,
          evidence: [{ text: `the name is also in ${listed(rivals)}` }],
        },
      ];
    },
  );
}

async function judgePreload(
  context: CheckContext,
  { file, home }: Subagent,
  skill: Scalar,
): Promise<Observation | undefined> {
  const name = skill.text;
  const closed = (await skillsLoadedBy(context, HOSTS.claude)).find(
    ({ id, frontMatter }) => id === name && isOn(frontMatter, 'disable-model-invocation'),
  );
  if (closed)
    return {
      severity: 'warning',
      ...placeOf(file, skill),
      message: `the skill ${name} sets disable-model-invocation, so Claude Code does not preload it`,
      evidence: [{ text: `see ${closed.name}` }],
    };
  if (!/^[\w-]+$/.test(name) || (await presentAgentsOf(context)).has(name)) return undefined;
  const former = home === HOME ? undefined : (await formerAgentsOf(context)('')).get(name);
  const fate = former && (await heirOfAgent(context, former));
  const place = placeOf(file, skill);
  if (fate) {
    const { heir, evidence, isSure } = fate;
    const fix = heir && /^[\w-]+$/.test(heir) ? textFix(file, [{ span: skill, text: heir }], isSure, []) : undefined;
    const message = `this subagent preloads the skill ${name}, which ${heir ? `is now ${heir}` : 'is gone'}`;
    return { severity: fate.mayLiveOn ? 'info' : 'error', ...place, message, evidence, suggestion: heir, fix };
  }
  const hasPlugins = valueAt(await new Reader(context).data('.claude/settings.json'), 'enabledPlugins') !== undefined;
  const evidence = [
    await neverEvidence(context.history),
    { text: 'it loads only for people who have it from a plugin or in their home folder' },
  ];
  return {
    severity: hasPlugins ? 'info' : 'warning',
    ...place,
    message: `this subagent preloads the skill ${name}, which the project does not have`,
    evidence,
  };
}
