import { expect, test } from 'vitest';
import { treeOf } from '../../support/plans.ts';
import { Project } from '../../support/project.ts';
import { DOORS, MARK, READERS, SCENARIOS } from '../../support/scenarios.ts';

/** By the help, each command that has no commands below it. */
function commandsBelow(project: Project, words: string[]): string[] {
  const [, list = ''] = /^Commands:\n(.*?)(?:\n\n|$(?!\n))/ms.exec(project.run(...words, '--help').stdout) ?? [];
  const names = [...list.matchAll(/^ {2}([a-z-]+)/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  const isLeaf = (name: string) => words.length > 0 || !project.run(name, '--help').stdout.includes('\nCommands:');
  return names.flatMap((name) => (isLeaf(name) ? [...words, name].join(' ') : commandsBelow(project, [name])));
}

test('every command has a scenario, or is tested to write nothing', () => {
  const known = new Set([...SCENARIOS.map(({ command }) => command), ...Object.keys(READERS), ...DOORS]);
  const commands = commandsBelow(new Project(), []);
  expect(commands).toContain('store amend');
  expect(commands.filter((command) => !known.has(command))).toEqual([]);
});

test.each(Object.entries(READERS))('promise 1: %s changes nothing', (command, make) => {
  const project = make(MARK);
  const look = () => [project.root, project.home].map((top) => treeOf(top, 'all'));
  const before = look();
  expect(project.run(...command.split(' ')).status).toBeLessThan(2);
  expect(look()).toEqual(before);
});
