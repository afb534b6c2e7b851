import { expect, test } from 'vitest';
import { listTranscripts } from '../../src/formats/transcripts/files.ts';
import { fleet, sync } from '../support/knowledge.ts';
import { Project, repository } from '../support/project.ts';

test('a transcript is found at any depth, and once despite a loop of links', () => {
  const path = `projects/${'a/'.repeat(9)}one.jsonl`;
  const { root } = new Project({ [`.claude/${path}`]: '', '.claude/projects/a/back': { link: '..' } });
  expect(listTranscripts({ HOME: root, USERPROFILE: root }).map((one) => one.path)).toEqual([path]);
});

test('a harness is named however deep it lies', () => {
  const deep = `${'a/'.repeat(20)}far`;
  expect(sync(fleet({ near: [], [deep]: [] })).notes).toContainEqual(expect.stringContaining(`${deep} lies deeper`));
});

test('a rule is read behind many links', () => {
  const links = [1, 2, 3, 4, 5].map((n) => [`set${n}/next`, { link: `../set${n + 1}` }]);
  const project = repository({
    '.claude/rules': { link: '../set1' },
    ...Object.fromEntries(links),
    'set6/far.md': 'See [the guide](/gone.md).\n',
    'gone.md': 'A guide\n',
  });
  project.commit('Drop the guide', { 'gone.md': null });
  expect(project.findings()).toEqual([expect.stringContaining('set6/far.md:1')]);
});
