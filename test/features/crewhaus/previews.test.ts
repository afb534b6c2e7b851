import { expect, test } from 'vitest';
import { addSession, DAY, harness, memory, NOW } from '../../support/crewhaus.ts';
import { fleet } from '../../support/knowledge.ts';

test('the preview of an export is refused where the export would be', () => {
  const project = addSession(harness({ 'out/sessions/sess_0000000000000001.json': 'Mine' }), '1', DAY);
  const codeOf = (...more: string[]) => project.json('retention', 'export', 'out', ...more).error?.code;
  expect([codeOf('--dry-run'), codeOf()]).toEqual(['target-exists', 'target-exists']);
});

test('a sync whose pull would be refused is not offered, and pushes nothing', () => {
  const project = fleet(
    { a: [memory('1', 'The gate sticks.')], b: [] },
    { 'a/.crewhaus/prompts/tone.md': 'Be brief.', 'b/.crewhaus/prompts': 'A file' },
  );
  const codeOf = (...more: string[]) => project.json('knowledge', 'sync', ...NOW, ...more).error?.code;
  expect([codeOf(), codeOf('--execute')]).toEqual(['plan-invalid', 'plan-invalid']);
  expect(() => project.read('.crewhaus-shared/memories.jsonl')).toThrow('ENOENT');
});
