import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lines, memory } from '../support/crewhaus.ts';
import type { Project } from '../support/project.ts';
import { statuses } from '../support/rules.ts';
import { hook, skillsOf, workersDone } from '../support/skills.ts';
import { RELEASES, recording, textsOf, treeOf } from './recording.ts';

/** Evidence outlives an undo, and has the time of its writing. */
const AUDIT = /^\.crewhaus\/audit\//;

function succeeds(project: Project, ...args: string[]) {
  const answer = project.json(...args);
  expect([answer.error, answer.problems ?? [], answer.exit]).toEqual([undefined, [], 0]);
  return answer;
}

const runsOf = (project: Project) => succeeds(project, 'log').result.runs;

describe.each(RELEASES)('what release %s stored', (release) => {
  test('finished runs are listed, redone and undone', () => {
    const { project, expected } = recording(release, 'finished-runs');
    const runs = runsOf(project);
    expect(runs.map(({ command, status }) => `${command}: ${status}`)).toEqual([
      'undo: applied',
      'skills restore: undone',
      'retention sweep: applied',
      'store housekeeping: applied',
      'skills archive tidy: applied',
      'reflections archive: applied',
      'fix: applied',
    ]);
    const redo = succeeds(project, 'undo', runs[0].id);
    expect(project.read('.claude/skills/tidy/run.sh')).toBe('#!/bin/sh\n');
    succeeds(project, 'undo', redo.runId);
    for (const { id } of runs.slice(2)) succeeds(project, 'undo', id);
    expect(textsOf(treeOf(project), AUDIT)).toEqual(textsOf(expected));
    succeeds(project, 'retention', 'verify');
  });

  test('an unfinished run is rolled back', () => {
    const { project, expected } = recording(release, 'unfinished-run');
    expect(runsOf(project)).toMatchObject([{ status: 'unfinished' }]);
    expect(project.read('CLAUDE.md')).toContain('src/new.ts');
    succeeds(project, 'undo');
    expect(textsOf(treeOf(project))).toEqual(textsOf(expected));
  });

  test('a conflicted run gives up its originals', () => {
    const { project } = recording(release, 'conflicted-run');
    const [run] = runsOf(project);
    expect(run).toMatchObject({ status: 'conflicted', conflicts: ['CLAUDE.md'] });
    succeeds(project, 'undo', run.id, '--to', '../originals');
    expect(project.read('../originals/CLAUDE.md')).toBe('Read `src/old.ts` first.\r\n');
  });

  test('saved plans give the files that they gave then', () => {
    const { project, expected } = recording(release, 'saved-plans');
    for (const name of ['fix', 'reflections', 'skills', 'store', 'sweep'])
      succeeds(project, 'apply', `../${name}.json`);
    expect(textsOf(treeOf(project), AUDIT)).toEqual(textsOf(expected, AUDIT));
    expect(succeeds(project, 'retention', 'verify').result).toMatchObject({ ok: true, recordsChecked: 1 });
  });

  test("approvals, last runs and an agent's answer hold", () => {
    const { project } = recording(release, 'rules');
    expect(succeeds(project, 'rules').result.rules).toMatchObject([
      { name: 'Licence', lastRun: expect.any(String), lastStatus: 'passed' },
      { name: 'Tone', lastRun: expect.any(String) },
    ]);
    expect(statuses(project.json('run', 'Licence', '--execute'))).toEqual({ Licence: 'passed' });
    project.json('run', 'Tone', '--finding', project.read('../home/finding-id'), '--execute', '--no-commit');
    expect(project.read('guide.md')).toBe('We ship daily.\n');
  });

  test('skill counts, policies and an archived skill hold', () => {
    const { project, expected } = recording(release, 'skills');
    const counted = {
      tidy: { state: 'kept', opportunity: 4, uses: 1 },
      idle: { state: 'dormant', opportunity: 4, uses: 0, managed: true },
      held: { state: 'pinned' },
      shelved: { state: 'archived' },
    };
    expect(skillsOf(project)).toMatchObject(counted);
    // The export is this observer's own, so it adds nothing.
    expect(skillsOf(project, '--evidence', '../team')).toMatchObject(counted);
    succeeds(project, 'skills', 'restore', 'shelved');
    expect(textsOf(treeOf(project))).toEqual(textsOf(expected));
    fs.rmSync(project.state, { recursive: true });
    expect(skillsOf(project, '--evidence', '../team').tidy).toMatchObject({ opportunity: 4, uses: 1 });
  });

  test('a hook remembers its first session, and the opt-in', async () => {
    const { project } = recording(release, 'skills');
    hook(project, 'session-start');
    await workersDone(project);
    expect(skillsOf(project).idle.state).toBe('archived');
  });

  test('archives are restored and read without a journal', () => {
    const { project, expected } = recording(release, 'archives');
    const { entries } = succeeds(project, 'reflections', 'read', '--all', '--include-archived').result;
    expect(entries).toMatchObject([{ date: '2020-01-02' }]);
    succeeds(project, 'retire', '--restore', '../retired', '--execute');
    expect(textsOf(treeOf(project), /^reflection/i)).toEqual(textsOf(expected));
    succeeds(project, 'retention', 'verify');
    expect(project.json('retention', 'export', '../export').error.code).toBe('target-exists');
  });

  test('a shared store is known: nothing is exchanged twice, and nothing forgotten comes back', () => {
    const { project, expected } = recording(release, 'knowledge');
    const own = lines(memory('m-south', 'The south gate is narrow.'));
    project.write({ 'south/.crewhaus/memories/south.jsonl': own });
    const { harnesses } = succeeds(project, 'knowledge', 'sync', '--execute').result;
    expect(harnesses).toMatchObject(['north', 'south'].map((name) => ({ name, pushed: [], pulled: [] })));
    expect(project.read('south/.crewhaus/memories/south.jsonl')).toBe(own);

    project.write({ 'west/crewhaus.yaml': 'name: west\n', 'west/.crewhaus/knowledge.json': '{"share": true}' });
    expect(succeeds(project, 'knowledge', 'sync', '--execute').result.harnesses[2].pulled).toHaveLength(4);
    expect(project.read('.crewhaus-shared/memories.jsonl')).toBe(expected['.crewhaus-shared/memories.jsonl'].text);
  });
});
