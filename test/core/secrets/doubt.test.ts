import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../../src/core/secrets/redact.ts';
import { redactForSharing } from '../../../src/features/crewhaus/knowledge/redactor.ts';
import { repository, source } from '../../support/project.ts';
import { credentials, harmless, onlyForHome } from './doubts.ts';

const wordsOf = (value: string) => value.split(/[ -]/).filter((word) => word.length > 3 || /\d/.test(word));

test.each(credentials)('stays at home, and is masked in a report: $text', ({ text, value }) => {
  for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
    const masked = redact(saved);
    expect(redactForSharing(saved)).toEqual({ reason: expect.stringContaining('may hold a credential') });
    expect([wordsOf(value).filter((word) => masked.includes(word)), redact(masked)]).toEqual([[], masked]);
  }
});

test('whatever a password manager makes stays at home when it is called a password', () => {
  const alphabet = Array.from({ length: 94 }, (_, at) => String.fromCharCode(33 + at)).filter(
    (it) => !'"\'`'.includes(it),
  );
  const made = fc.sample(fc.noBias(fc.array(fc.constantFrom(...alphabet), { minLength: 16, maxLength: 16 })), {
    seed: 1,
    numRuns: 500,
  });
  const texts = made.map((characters) => `The password of the kiln is ${characters.join('')}`);
  expect(texts.filter((text) => typeof redactForSharing(text) === 'string')).toEqual([]);
});

test.each(onlyForHome)('stays at home: %s', (text) => {
  expect(redactForSharing(text)).toEqual({ reason: expect.stringContaining('may hold a') });
});

test.each(harmless)('is shared and quoted as it is: %s', (text) => {
  expect([redactForSharing(text), redact(text)]).toEqual([text, text]);
});

test('an e-mail address is masked, and the rest is shared', () => {
  expect(redactForSharing('Ask jörg@münchen.example, not git@example.com.')).toBe(
    'Ask [REDACTED:email], not git@example.com.',
  );
});

test('no report repeats a doubtful value from the lines around a finding, or from a commit', () => {
  const text = 'Kiln password:\n  marigold77\nSee `src/fire.ts`.\nDie PIN lautet 482715\n';
  const project = repository({ 'CLAUDE.md': text, 'src/fire.ts': source('fire'), 'src/cool.ts': source('cool') });
  project.move('src/fire.ts', 'src/burn.ts', 'Move it, and set the password to snapdragon');
  const formats = ['text', 'json', 'sarif', 'markdown', 'html'].map((format) => ['check', '--format', format]);
  for (const args of [...formats, ['fix']]) {
    const { stdout } = project.run(...args);
    expect(stdout).toContain('src/burn.ts');
    expect(stdout).not.toMatch(/marigold77|482715|snapdragon/);
  }
});
