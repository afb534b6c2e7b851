import { unique } from '../../core/collections.ts';
import { UserError } from '../../core/errors.ts';
import { nearestWord } from '../../core/policy/spelling.ts';
import { amount } from '../../core/text/phrases.ts';
import { openToRead, openToWrite, type Project } from '../../engine/project.ts';
import { lossNotes } from './backlog.ts';
import { ThisUser } from './personal.ts';
import { takeInCounts } from './record-scan.ts';
import { teammatesIn } from './team.ts';
import type { Facts } from './usage/facts.ts';
import { gatherFacts } from './usage/gather.ts';
import { type Judged, type Judgement, judgeSkills } from './usage/judge-skills.ts';

export interface SkillReportOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  now?: Date;
  /** A folder of teammates' exports. */
  evidence?: string;
  writes?: boolean;
}

export interface SkillReport extends Judgement {
  project: Project;
  user: ThisUser;
  facts: Facts;
  /** How many people's requests in this project are known. */
  people: number;
  notes: string[];
}

/** Takes in the new evidence, and judges every skill. */
export async function openSkillReport({ cwd, env, now, evidence, writes }: SkillReportOptions): Promise<SkillReport> {
  const options = { cwd, env, now, user: true, withIgnored: true };
  const { project, notes } = await (writes ? openToWrite : openToRead)(options);
  const user = new ThisUser(project.root, env);
  const facts = await gatherFacts(project.context, user);
  const usage = takeInCounts(project.root, facts, user, writes);
  const teammates = evidence === undefined ? [] : await teammatesIn(evidence, env);
  const found = judgeSkills(
    facts,
    usage,
    user,
    teammates.map(({ counts }) => counts),
  );
  const [unread] = usage.unread;
  return {
    ...{ project, user, facts, ...found },
    requests: teammates.reduce((sum, { requests }) => sum + requests, found.requests),
    people: [found, ...teammates].filter(({ requests }) => requests > 0).length,
    notes: [
      ...notes,
      ...facts.notes,
      ...(unread
        ? [
            `${amount(usage.unread.length, 'transcript')} could not be read, such as ${unread}.${unread.endsWith('.zst') ? ' Compressed ones need Node 22.15 or later.' : ''}`,
          ]
        : []),
      ...lossNotes(user.intake),
    ],
  };
}

/** By its name, or by its path where two have one name. */
export function findSkill<Item>(items: Item[], typed: string, namesOf: (item: Item) => string[], noun = 'skill'): Item {
  const wanted = typed.replace(/^\.\/|\/(?:SKILL\.md)?$/g, '');
  const [first, ...others] = items.filter((item) => namesOf(item).includes(wanted));
  if (first && others.length === 0) return first;
  if (first)
    throw new UserError(`"${typed}" names ${others.length + 1} skills. No files were modified.`, {
      code: 'ambiguous-skill',
      hint: `Give one of: ${[first, ...others].map((item) => namesOf(item)[1]).join(', ')}`,
    });
  const nearest = nearestWord(
    wanted,
    items.flatMap((item) => namesOf(item).slice(0, 1)),
  );
  throw new UserError(`There is no ${noun} named "${typed}". No files were modified.`, {
    code: 'unknown-skill',
    hint: nearest ? `Did you mean "${nearest}"?` : '`harness-gc skills` lists them.',
  });
}

export function named({ judged }: SkillReport, names: string[]): Judged[] {
  return unique(
    names.map((name) =>
      findSkill(judged, name, ({ skill }) => [
        skill.name,
        ...skill.aliases.flatMap(({ path, absolute }) => [path, absolute]),
      ]),
    ),
  );
}
