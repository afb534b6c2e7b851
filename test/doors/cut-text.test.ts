import { expect, test } from 'vitest';
import { answerText } from '../../src/doors/hook/answer-text.ts';
import { Bounds } from '../../src/doors/mcp/bounds.ts';

// JSON writes half of a character as an escape, which a strict parser refuses with the whole answer.
const HALF = /\\ud[89ab]/;
const LONG = ['', 'a'].map((lead) => lead + '🙂'.repeat(3000));

test.each(LONG)("a hook's long line is cut between characters (%#)", (line) => {
  const text = answerText({ context: [line], messages: [] }, { event: 'stop', host: 'codex' });
  expect(text).toContain('🙂…');
  expect(text).not.toMatch(HALF);
});

test.each(LONG)("a tool's long text is cut between characters (%#)", (line) => {
  const text = JSON.stringify(new Bounds().take([line], 'notes', ''));
  expect(text).toContain('🙂…');
  expect(text).not.toMatch(HALF);
});
