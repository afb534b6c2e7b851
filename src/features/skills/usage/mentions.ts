import type { CheckContext } from '../../../core/check.ts';
import { addTo, groupBy, unique } from '../../../core/collections.ts';
import { isInside, stemOf } from '../../../core/paths.ts';
import { literal } from '../../../core/text/pattern.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import type { Personal } from '../../../core/usage.ts';
import { callersOf } from '../../../documents/callers.ts';
import { discover } from '../../../documents/discover.ts';
import { Reader } from '../../../documents/reader.ts';
import { settingsFilesOf } from '../../../documents/settings.ts';
import { entriesOf, valueAt } from '../../../formats/data.ts';
import { fieldOf, itemsOf, readFrontMatter, textOf } from '../../../formats/markdown/front-matter-fields.ts';
import type { SkillFacts } from './facts.ts';
import { pagesIn, scriptsIn } from './helper-files.ts';
import type { Installed } from './inventory.ts';

type Mentions = Pick<SkillFacts, 'mentions' | 'namedBy' | 'preloadedBy'>;

/** What refers to each skill: instructions, commands, subagents, hooks, tasks, workflows and other skills. */
export async function mentionsOf(
  context: CheckContext,
  personal: Personal,
  skills: Installed[],
): Promise<{ of(skill: Installed): Mentions; unreadable: string[] }> {
  const reader = new Reader(context);
  const [{ agentFiles, documents, problems }, settings] = await Promise.all([
    discover(context),
    settingsFilesOf(context),
  ]);
  const find = finderOf(unique(skills.map(({ name }) => name)));
  const [mentions, namedBy, preloadedBy] = [
    new Map<string, string[]>(),
    new Map<string, string[]>(),
    new Map<string, string[]>(),
  ];

  const texts = [...agentFiles, ...documents.filter(({ kind }) => kind === 'import')].map(({ path }) => path);
  const pages = skills.flatMap(({ folder }) => (folder === undefined ? [] : `${folder}/SKILL.md`));
  const workflows = context.snapshot.paths.filesUnder('.github/workflows');
  const subagents = new Set(agentFiles.filter(({ kind }) => kind === 'subagent').map(({ path }) => path));
  const loaded = new Set([...texts, ...pages, ...workflows]);
  const helpers: string[] = [];
  for (const { folder } of skills) {
    if (folder !== undefined)
      helpers.push(...pagesIn(context.snapshot, folder, (await reader.text(`${folder}/SKILL.md`))?.text ?? ''));
  }
  for (const { name, home } of settings.filter(({ hasHooks }) => hasHooks)) {
    for (const command of commandsIn(valueAt(await reader.data(name), 'hooks')))
      helpers.push(...scriptsIn(context.snapshot, personal, command, home));
  }
  for (const path of unique([...loaded, ...helpers])) {
    // A hook's program may be no text at all, which is no fault.
    const file = await (loaded.has(path) ? reader : new Reader(context)).text(path);
    if (!file) continue;
    const owner = skills.find(({ folder }) => folder !== undefined && isInside(file.path, folder));
    const preloads = subagents.has(path) ? await preloadsIn(file) : [];
    for (const { name, agent } of preloads) addTo(preloadedBy, name, agent);
    for (const [name, offset] of new Map([
      ...find(file.text),
      ...preloads.map(({ name: one, offset: at }) => [one, at] as const),
    ])) {
      if (!owner) addTo(mentions, name, file.where(offset));
      else if (owner.name !== name) addTo(namedBy, name, owner.real);
    }
  }
  // The rest of a file of settings names skills to allow or mute them, which is no use.
  for (const { name: path } of settings.filter(({ hasHooks }) => hasHooks)) {
    const file = await reader.text(path);
    for (const name of find(JSON.stringify(valueAt(await reader.data(path), 'hooks') ?? '')).keys())
      addTo(mentions, name, file?.where(Math.max(file.text.indexOf(name), 0)) ?? path);
  }
  for (const [name, places] of await callersOf(context, skills))
    for (const place of places) addTo(mentions, name, place);
  const listOf = (lists: Map<string, string[]>, { name }: Installed): string[] => unique(lists.get(name) ?? []);
  return {
    of: (skill) => ({
      mentions: listOf(mentions, skill),
      namedBy: listOf(namedBy, skill),
      preloadedBy: listOf(preloadedBy, skill),
    }),
    unreadable: unique([...problems, ...reader.problems].map(({ file }) => file)),
  };
}

/** Hosts differ in the keys of a hook, so every string may be a command. */
function commandsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return (Array.isArray(value) ? value : entriesOf(value).map(([, inner]) => inner)).flatMap(commandsIn);
}

async function preloadsIn(file: TextFile): Promise<{ name: string; agent: string; offset: number }[]> {
  const frontMatter = await readFrontMatter(file);
  const agent = textOf(frontMatter, 'name') || stemOf(file.path);
  return itemsOf(file, fieldOf(frontMatter, 'skills')?.value).map(({ text, start }) => ({
    name: text,
    agent,
    offset: start,
  }));
}

/** The first place of each name. One that is a plain word, such as "review", must stand as a skill's name would. */
function finderOf(names: string[]): (text: string) => Map<string, number> {
  const pattern = new RegExp(
    `(?<![\\w-])(?:${names
      .toSorted((a, b) => b.length - a.length)
      .map(literal)
      .join('|')})(?![\\w-])`,
    'gi',
  );
  const bySpelling = groupBy(names, (name) => name.toLowerCase());
  return (text) => {
    const found = new Map<string, number>();
    for (const { 0: name, index } of names.length > 0 ? text.matchAll(pattern) : []) {
      const [before, after] = [
        text.slice(Math.max(index - 16, 0), index),
        text.slice(index + name.length, index + name.length + 12),
      ];
      const isName =
        /[^\p{L}]/u.test(name) ||
        /(?:(?<![\w./])[/$]|\bskills?(?:\/|[\s:("'`*]+))$/i.test(before) ||
        /^["'`*\s]*skill\b/i.test(after) ||
        (/(?:`|\*\*)$/.test(before) && /^(?:`|\*\*)/.test(after));
      for (const one of (isName && bySpelling.get(name.toLowerCase())) || [])
        if (!found.has(one)) found.set(one, index);
    }
    return found;
  };
}
