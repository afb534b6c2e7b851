import type { CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { childOf, foldersUpFrom, HOME, nameOf, parentOf, stemOf } from '../../../core/paths.ts';
import { listed } from '../../../core/text/phrases.ts';
import { callersOfFile } from '../../../documents/callers.ts';
import { discover } from '../../../documents/discover.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { isHandedOut } from '../../../documents/handed-out.ts';
import { isShelved } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { SHARED_SKILLS, SKILL_ROOTS } from '../../../formats/hosts/hosts.ts';
import { PLUGIN_MANIFEST } from '../../../formats/hosts/settings-files.ts';
import { fieldOf, readFrontMatter, textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { moveFix } from '../context/move-fix.ts';
import { pathReadersOf } from '../context/path-readers.ts';
import { coverage } from '../copies/passages.ts';
import type { Skill } from './skills.ts';

const MOSTLY = 0.8;

/** A move would break what reads the file at its present path. */
async function moveOf(context: CheckContext, path: string, to: string): Promise<Pick<Observation, 'evidence' | 'fix'>> {
  const callers = await pathReadersOf(context, path);
  if (callers.length > 0) return { evidence: [{ text: `if you move it, change its path in ${listed(callers)} too` }] };
  return { evidence: [], fix: moveFix([[path, to]]) };
}

/** Skills that lie where their host does not look. */
export async function misplacedSkills(context: CheckContext, skills: Skill[]): Promise<Observation[]> {
  const { snapshot } = context;
  const found: Observation[] = [];
  const miscased = skills.filter(
    ({ name, root, file, depth }) => root && depth === 1 && name === file.path && nameOf(name) !== 'SKILL.md',
  );
  for (const { name } of miscased) {
    const to = childOf(parentOf(name), 'SKILL.md');
    const message = 'where letter case counts, as on Linux, no host finds this skill: the file must be named SKILL.md';
    if (!snapshot.entry(to))
      found.push({
        severity: 'warning',
        ...wholeFile(name),
        message,
        suggestion: 'SKILL.md',
        ...(await moveOf(context, name, to)),
      });
  }

  const isPartOfOther = ({ name }: Skill): boolean =>
    foldersUpFrom(parentOf(parentOf(name))).some(
      (folder) =>
        folder !== '' && ['SKILL.md', PLUGIN_MANIFEST].some((inner) => snapshot.entry(childOf(folder, inner))),
    );
  const tooDeep = skills.filter(
    (skill) =>
      skill.root?.endsWith('.claude/skills') &&
      skill.depth > 1 &&
      skill.name === skill.file.path &&
      !/\/skills\/(?:.*\/)?[._]|\/synced\//.test(skill.name) &&
      !isShelved(parentOf(skill.name)) &&
      !isPartOfOther(skill) &&
      !skills.some((other) => other.id === skill.id && other.root === skill.root && other.depth === 1),
  );
  for (const [folder, group] of groupBy(tooDeep, ({ name }) => name.replace(/(\.claude\/skills\/[^/]+)\/.*/, '$1'))) {
    const message = `Claude Code does not find the ${group.length > 1 ? `${group.length} skills` : 'skill'} in ${folder}/: it looks only one folder deep`;
    found.push({
      severity: 'warning',
      ...wholeFile(group[0]?.name ?? folder),
      message,
      evidence: [{ text: listed(group.map(({ id }) => id)) }],
    });
  }

  const loose = SKILL_ROOTS.flatMap((root) =>
    (root.startsWith(HOME) ? context.userFiles : snapshot.paths).children(root),
  );
  for (const path of loose.filter((one) => /\/[a-z][^/]*\.md$/.test(one) && !snapshot.entry(one.slice(0, -3)))) {
    const file = await new Reader(context).text(path);
    const frontMatter = file && (await readFrontMatter(file));
    if (!file || !fieldOf(frontMatter, 'description')) continue;
    // OpenHands shares this folder, and takes plain files too.
    if (parentOf(path) === SHARED_SKILLS && (snapshot.paths.has('.openhands') || fieldOf(frontMatter, 'triggers')))
      continue;
    const to = `${path.slice(0, -3)}/SKILL.md`;
    const message = `no host loads this file as a skill: it must be ${stemOf(path)}/SKILL.md`;
    found.push({
      // A workflow or a script that names the file hands it to its agent as it is.
      severity: (await callersOfFile(context, path)).length > 0 ? 'info' : 'warning',
      ...wholeFile(path),
      message,
      ...(file.path === path ? await moveOf(context, path, to) : { evidence: [] }),
    });
  }
  return found;
}

/** Skills and commands that lose their name to another. A link to the same file, or an identical copy, loses nothing. */
export async function shadowedSkills(context: CheckContext, skills: Skill[]): Promise<Observation[]> {
  const found: Observation[] = [];
  const top = skills.filter(({ depth }) => depth === 1);
  const byPlace = new Map(top.map((skill) => [`${skill.home}\0${skill.root}\0${skill.id}`, skill]));
  for (const { id, home, root, file } of top.filter((skill) => skill.home === '')) {
    const [winner, rule] =
      root === '.claude/skills'
        ? [byPlace.get(`${HOME}\0~/.claude/skills\0${id}`), "in Claude Code a personal skill beats the project's"]
        : [
            root === '.gemini/skills' ? byPlace.get(`${home}\0${SHARED_SKILLS}\0${id}`) : undefined,
            `in Gemini CLI ${SHARED_SKILLS} comes first`,
          ];
    if (!winner || winner.file.text === file.text) continue;
    if (isHandedOut(context.snapshot.paths, winner.name)) continue;
    found.push({
      severity: 'warning',
      ...wholeFile(file.path),
      message: `this skill is shadowed by ${winner.name}`,
      evidence: [{ text: rule }],
    });
  }

  for (const { kind, name, path, home } of (await discover(context)).agentFiles) {
    const root = home === HOME ? '~/.claude/skills' : '.claude/skills';
    const skill =
      kind === 'command' && parentOf(name).endsWith('.claude/commands')
        ? byPlace.get(`${home}\0${root}\0${stemOf(name)}`)
        : undefined;
    const file = skill && (await new Reader(context).text(path));
    if (!skill || !file || file.text === skill.file.text) continue;
    // No finding where one of the two calls the other, or the skill has the command's text.
    const handsOver = (/\bskills?\b/i.test(file.text) && file.text.length < 2000) || skill.file.text.includes(name);
    const isCopy = coverage(parseMarkdown(file), parseMarkdown(skill.file)) >= MOSTLY;
    const severity = handsOver || isCopy ? 'info' : 'warning';
    const message = `/${skill.id} never runs this command: it is shadowed by ${skill.name}`;
    found.push({
      severity,
      ...wholeFile(path),
      message,
      evidence: [{ text: 'in Claude Code a skill beats a command of the same name' }],
    });
  }

  // Claude Code goes by the folder's name, and the others by this one.
  const named = skills.filter(
    ({ root, frontMatter }) => root && !root.includes('.claude/') && textOf(frontMatter, 'name') !== '',
  );
  for (const [first, ...others] of groupBy(named, ({ home, root, frontMatter }) =>
    [home, root, textOf(frontMatter, 'name')].join('\0'),
  ).values()) {
    const value = fieldOf(first?.frontMatter, 'name')?.value;
    const rivals = others.filter(({ file }) => file !== first?.file).map(({ name }) => name);
    if (!first || !value || rivals.length === 0) continue;
    const message = `${rivals.length + 1} skills are named ${first.file.slice(value)}, so a call by name cannot tell them apart`;
    found.push({
      severity: 'warning',
      ...placeOf(first.file, value),
      message,
      evidence: [{ text: `the name is also in ${listed(rivals)}` }],
    });
  }
  return found;
}
