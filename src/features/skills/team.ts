// One person's counts cannot show that a team's skill is unused, so counts can be exported and combined.

import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../core/errors.ts';
import { StateStore } from '../../core/state.ts';
import { TextFile } from '../../core/text/text-file.ts';
import { listOf, parseData, textAt, valueAt } from '../../formats/data.ts';
import type { Judged, TeammateCounts } from './usage/judge-skills.ts';

const FORMAT = 'harness-gc-skill-counts';
const VERSION = 1;

/** Names and numbers: no path, no time of use, no prompt, and nothing of the skills in the user's home. */
export function exportOf(judged: Judged[], requests: number, env: NodeJS.ProcessEnv): object {
  const state = StateStore.open(env);
  if (observerIn(state) === undefined) state.write('observer', { version: VERSION, id: randomUUID() });
  const skills = judged
    .filter(({ skill }) => skill.layer === 'project')
    .map(({ skill, own }) => ({ name: skill.name, ...own }));
  return { format: FORMAT, version: VERSION, observer: observerIn(state), requests, skills };
}

/** Counts only grow, so of one person's exports the one with the highest counts is used. The user's own are skipped. */
export async function teammatesIn(
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<{ requests: number; counts: TeammateCounts }[]> {
  const own = observerIn(StateStore.open(env));
  const byObserver = new Map<string, { requests: number; counts: TeammateCounts }>();
  for (const path of filesIn(folder)) {
    const whole = await parseData(new TextFile(path, fs.readFileSync(path)));
    const data = valueAt(whole, 'result') ?? whole;
    const fault = (what: string): UserError =>
      new UserError(`${path}:1 ${what}.`, {
        code: 'invalid-evidence',
        hint: 'Export it again with `harness-gc skills export`, or move it out of that folder.',
      });
    if (textAt(data, 'format') !== FORMAT || textAt(data, 'observer') === '')
      throw fault('is no export of skill counts');
    if (valueAt(data, 'version') !== VERSION) throw fault('was made by another version of harness-gc');
    const count = (holder: unknown, key: string): number => {
      const value = valueAt(holder, key);
      if (typeof value === 'number' && Number.isInteger(value) && value >= 0) return value;
      throw fault(`has no count under "${key}"`);
    };
    const skills = listOf(valueAt(data, 'skills')).map(
      (one) =>
        [
          textAt(one, 'name'),
          { opportunity: count(one, 'opportunity'), uses: count(one, 'uses'), views: count(one, 'views') },
        ] as const,
    );
    const [observer, requests] = [textAt(data, 'observer'), count(data, 'requests')];
    if (observer !== own && requests >= (byObserver.get(observer)?.requests ?? 0))
      byObserver.set(observer, { requests, counts: new Map(skills) });
  }
  return [...byObserver.values()];
}

function filesIn(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder)
      .filter((name) => /\.json$/i.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch (cause) {
    throw new UserError(`${folder} cannot be listed: ${messageOf(cause)}.`, {
      code: 'invalid-evidence',
      hint: "Give --evidence the folder that holds your teammates' exports.",
      cause,
    });
  }
}

/** Random, and so says nothing of the person. */
function observerIn(state: StateStore): string | undefined {
  return textAt(state.read('observer'), 'id') || undefined;
}
