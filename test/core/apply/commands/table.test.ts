import { expect, test } from 'vitest';
import { allCommands } from '../../../../scripts/command-reference.ts';
import { wordsOf } from '../../../../src/doors/cli/program.ts';
import { treeOf } from '../../../support/plans.ts';
import { DOORS, MARK, READERS, SCENARIOS } from '../../../support/scenarios.ts';

test('every command has a scenario, or is tested to write nothing', () => {
  const known = new Set([
    ...SCENARIOS.map(({ command }) => command),
    ...Object.keys(READERS).map((line) => line.replace(/ \.$/, '')),
    ...DOORS,
  ]);
  const commands = allCommands()
    .filter((command) => command.commands.length === 0)
    .map(wordsOf);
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
