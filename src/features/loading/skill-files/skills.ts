import type { CheckContext } from '../../../core/check.ts';
import { memo } from '../../../core/memo.ts';
import { childOf, HOME, nameOf, parentOf } from '../../../core/paths.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Host, SKILL_ROOTS } from '../../../formats/hosts/hosts.ts';
import { type FrontMatter, readFrontMatter } from '../../../formats/markdown/front-matter-fields.ts';

/** A skill under one of its names. A linked folder gives the same file several. */
export interface Skill {
  /** The name of its folder. */
  id: string;
  /** Where a host finds its `SKILL.md`. */
  name: string;
  home: string;
  /** The host's folder that holds it, as the hosts' table spells it. Undefined for a skill that the project ships. */
  root: string | undefined;
  /** How many folders lie between the root and its `SKILL.md`. */
  depth: number;
  file: TextFile;
  frontMatter: FrontMatter | undefined;
}

export const skillsOf = memo(async (context: CheckContext): Promise<Skill[]> => {
  const reader = new Reader(context);
  const skills: Skill[] = [];
  for (const { kind, name, path, home } of (await discover(context)).agentFiles) {
    const file = kind === 'skill' && !templateAround(name) ? await reader.text(path) : undefined;
    if (!file) continue;
    const placeOf = (root: string): string => `${home === HOME ? root : childOf(home, root)}/`;
    const root = SKILL_ROOTS.find((one) => name.startsWith(placeOf(one)));
    const depth = root === undefined ? 1 : name.slice(placeOf(root).length).split('/').length - 1;
    skills.push({
      id: nameOf(parentOf(name)),
      name,
      home,
      root,
      depth,
      file,
      frontMatter: await readFrontMatter(file),
    });
  }
  return skills;
});

export function isFoundBy({ skillRoots, hasFlatSkills }: Host, { root, depth }: Skill): boolean {
  return root !== undefined && skillRoots.includes(root) && (depth === 1 || !hasFlatSkills);
}

/** The skills that a host lists when it starts at the root, each once. */
export async function skillsLoadedBy(context: CheckContext, host: Host): Promise<Skill[]> {
  const found = (await skillsOf(context)).filter(
    (skill) => (skill.home === '' || skill.home === HOME) && isFoundBy(host, skill),
  );
  return [...new Map(found.map((skill) => [skill.id, skill])).values()];
}
