import fs from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generated-files.ts';
import { CHECKOUT, Project } from '../support/project.ts';

const read = (file: string) => fs.readFileSync(join(CHECKOUT, file), 'utf8');

test.each(Object.entries(await generatedFiles()))('%s is current', (file, content) => {
  expect(read(file), 'Run: npm run generate').toBe(content);
});

test.each([
  [{ $schema: 'x', version: 1, ignore: ['a', { file: 'b', subject: 'c', check: 'stale-path' }] }, true],
  [{ severity: { 'stale-path': 'off' }, limits: { maxFileBytes: 1000 } }, true],
  [{ ignore: [{}] }, false],
  [{ severity: { stale: 'off' } }, false],
  [{ limits: { maxFileBytes: 0 } }, false],
])('the schema and the program agree on %j', (settings, isValid) => {
  const validate = new Ajv({ strict: false }).compile(JSON.parse(read('schema/harness-gc.schema.json')));
  const { status } = new Project({ 'harness-gc.json': JSON.stringify(settings) }).run();
  expect({ schema: validate(settings), program: status === 0 }).toEqual({ schema: isValid, program: isValid });
});

test('the example in the documentation is accepted', () => {
  const [, example = ''] = /```jsonc\n(.*?)```/s.exec(read('docs/reference/configuration.md')) ?? [];
  expect(new Project({ 'harness-gc.json': example }).run().status).toBe(0);
});
