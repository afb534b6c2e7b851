import { missingReferencesOf } from '../../../claims/paths/stale-references.ts';
import type { Check, CheckContext } from '../../../core/check.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Observation } from '../../../core/finding.ts';
import { childOf, foldersUpFrom, isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { cuesAround } from '../../../documents/cues.ts';
import { discover } from '../../../documents/discover.ts';
import { isPlaceholder } from '../../../documents/names.ts';
import { isShelved } from '../../../documents/provenance.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { HOSTS } from '../../../formats/hosts/hosts.ts';
import { PLUGIN_MANIFEST } from '../../../formats/hosts/settings-files.ts';
import { requiredSkillKeys } from '../../../formats/hosts/skill-keys.ts';
import { textOf } from '../../../formats/markdown/front-matter-fields.ts';
import { hasByteOrderMark } from '../context/misread.ts';
import { unlessReadByPath } from '../context/path-readers.ts';
import { isSetUpFor } from '../context/setup.ts';
import { keyFaults, lateFrontMatter, markedSkill, yamlFaults } from '../skill-files/front-matter-faults.ts';
import { misplacedSkills, shadowedSkills } from '../skill-files/misplaced.ts';
import { isFoundBy, type Skill, skillsOf } from '../skill-files/skills.ts';
import { judgeSubagents, subagentsOf } from '../skill-files/subagents.ts';

export const invalidSkill: Check = {
  id: 'invalid-skill',
  category: 'harness',
  summary: 'A skill, subagent or command does not load, or loads without what it needs.',
  explanation: `Holds each skill to the rules of the hosts that find it. Claude Code needs no front matter and forgives unquoted text; the other hosts and skill installers want valid YAML with a description and, except for Codex and Copilot, a name. Subagents, commands and the keys of rules are held to their own host's format.

- **error**: the front matter cannot be read, does not start the file, lacks a key that its host requires or has a value for which the host drops the file. Or a subagent lists no tool that exists, or preloads a skill that was removed.
- **warning**, for any of these:
  - Only strict parsers reject the front matter.
  - A key or a tool is misspelt, or belongs to another kind of file, as \`allowed-tools\` does in a subagent.
  - The model is retired or unknown, or the project's own MCP server has dropped a listed tool.
  - A support file is missing, or the skill lies where no host looks.
  - Another skill, command or subagent has its name. With \`--user\`, that includes a personal skill that shadows the project's. Copies of a skill that the project makes for others do not count.
- **info**: the fault matters only to hosts that the project is not set up for, or the name breaks the skill format. Or the project's own instructions or scripts read the file by its path, so it is in use as it is.

Quoting a plain one-line value that cannot hold another key is a safe fix, and so are following a skill's rename and removing what stands before the front matter. Moving a file is for review, and is not offered while instructions, a workflow or a script name its path.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await invalidSkills(context), 'no skills or subagents');
  },
};

async function invalidSkills(context: CheckContext): Promise<Examined> {
  const [all, subagents, { agentFiles, problems }] = await Promise.all([
    skillsOf(context),
    subagentsOf(context),
    discover(context),
  ]);
  const skills = all.filter(({ name }) => !isShelved(parentOf(parentOf(name))));
  const frontMatter = [...groupBy(skills, ({ file }) => file).values()].flatMap((names) => {
    const skill = names.find((one) => strictReaderOf(context, one)) ?? names[0];
    if (
      !skill ||
      (skill.root === undefined && !/(?:^|\/)skills\/[^/]+\/SKILL\.md$/.test(skill.name) && !skill.frontMatter)
    )
      return [];
    const reader = strictReaderOf(context, skill);
    const isClaudes = names.some((one) => isFoundBy(HOSTS.claude, one) || !/(?:^|\/)\./.test(one.name));
    const isCodexs = names.some((one) => isFoundBy(HOSTS.codex, one));
    const lateEffect = reader ? `${reader} skips this skill` : 'Claude Code ignores all of it';
    return [
      ...(isCodexs && hasByteOrderMark(skill.file) ? [markedSkill(skill.file)] : []),
      ...(skill.frontMatter ? lateFrontMatter(skill.file, skill.frontMatter, lateEffect) : []),
      ...yamlFaults(skill, reader === undefined || skill.root === '.claude/skills', isClaudes),
      ...keyFaults(skill, reader).map((one) =>
        skill.file.text.includes('---\n') ? one : unlessReadByPath(context, one),
      ),
    ];
  });
  const definitions = agentFiles.filter(({ kind }) => kind !== 'instructions');
  const found = await Promise.all([
    definitions.length > 0
      ? (await import('../skill-files/definitions.ts')).definitionFaults(context, definitions)
      : [],
    misplacedSkills(context, skills),
    shadowedSkills(context, skills),
    judgeSubagents(context, subagents),
    skills.length > 0 ? missingSupportFiles(context) : [],
  ]);
  return {
    observations: [...(await Promise.all(frontMatter)), ...found.flat()],
    files: [...skills, ...subagents].map(({ file }) => file.path),
    problems: problems.filter(({ file }) => /\/SKILL\.md$|\.claude\/agents\//i.test(file)),
  };
}

/** Who reads the skill and insists on the portable format. */
function strictReaderOf(context: CheckContext, skill: Skill): string | undefined {
  const { root, name } = skill;
  if (root === undefined) {
    const isInPlugin = foldersUpFrom(parentOf(name)).some((folder) =>
      context.snapshot.paths.hasFile(childOf(folder, PLUGIN_MANIFEST)),
    );
    return isInPlugin || !/^(?:skills\/(?:[^/]+\/){1,2})?SKILL\.md$/.test(name) ? undefined : 'A skills installer';
  }
  const readers = Object.values(HOSTS).filter((host) => host !== HOSTS.claude && isFoundBy(host, skill));
  if (root.includes('.claude/')) return readers.find((host) => isSetUpFor(context, host))?.name;
  // Some hosts do without a name, so a host in use that needs one comes first.
  const isNameless = textOf(skill.frontMatter, 'name') === '';
  const stricter =
    isNameless && readers.find((host) => requiredSkillKeys(host.name).includes('name') && isSetUpFor(context, host));
  if (stricter) return stricter.name;
  return (readers.find(({ skillRoots }) => skillRoots[0] === root) ?? readers[0])?.name;
}

/** What a skill tells the agent to open or run in its own folder. */
async function missingSupportFiles(context: CheckContext): Promise<Observation[]> {
  const { paths } = context.snapshot;
  return (await missingReferencesOf(context)).flatMap(({ facts, observation }) => {
    const { document, reference, former, tail, twin, cues, ignored } = facts;
    const folder = parentOf(document.path);
    const [first = ''] = tail.split('/');
    if (document.kind !== 'skill' || ignored || reference.path.startsWith('../') || !/\.\w+$/.test(tail)) return [];
    const isCustomary = /^(?:references?|assets|scripts)$/.test(first) && !paths.has(first);
    const isOwn = former
      ? isInside(former.path, folder)
      : tail.includes('/') && (paths.hasFolder(childOf(folder, first)) || isCustomary) && !paths.has(first);
    const isNamedSo = /(?:SKILL_DIR|baseDir)\}?\/$/.test(
      document.markdown.file.text.slice(Math.max(reference.start - 12, 0), reference.start),
    );
    const isLink = reference.form === 'link' && !former && !paths.has(first) && observation.severity !== 'info';
    const isClaim =
      observation.severity !== 'info' ||
      (['code', 'shell', 'prose'].includes(reference.form) &&
        cues.length + cuesAround(document.markdown, reference).length === 0 &&
        !isPlaceholder(tail) &&
        !former);
    if (!(isOwn || isNamedSo || isLink) || !isClaim) return [];
    // A file that lies elsewhere in the project is not one that the skill lacks.
    const isElsewhere =
      !isNamedSo &&
      twin !== undefined &&
      twin.differs !== 'guess' &&
      !document.names.some((name) => isInside(twin.path, parentOf(name)));
    if (isElsewhere && observation.severity !== 'info') return [];
    const evidence = observation.evidence.filter(({ text }) => !text.startsWith('not certain'));
    const guess = observation.suggestion ? `; did you mean ${observation.suggestion}?` : '';
    return [
      {
        ...observation,
        severity: 'warning' as const,
        message: isElsewhere
          ? observation.message
          : `the skill ${nameOf(folder)} has no file ${reference.path}${guess}`,
        evidence,
      },
    ];
  });
}
