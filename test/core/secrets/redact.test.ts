import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findSecrets, findShapes } from '../../../src/core/secrets/find.ts';
import { redact, redactLines } from '../../../src/core/secrets/redact.ts';
import { credentials } from './doubts.ts';
import { armour, leaks, samples, token } from './samples.ts';

const SENTENCES = [
  (text: string) => `Use ${text} for staging`,
  (text: string) => `Use \`${text}\` for staging`,
  (text: string) => `It was ${text}.`,
  (text: string) => `"first line\\n${text}"`,
];

test('every family is found once and masked whole, in any sentence', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(...SENTENCES), (seed, sentence) => {
      for (const { family, confidence, text, secret } of samples(seed)) {
        const found = findSecrets(sentence(text)).map((item) => `${item.family} ${item.confidence}`);
        expect(found, text).toEqual([`${family} ${confidence}`]);
        expect(redact(sentence(text))).toContain(`[REDACTED:${family}]`);
        expect(leaks(secret, redact(sentence(text)))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('the clear secrets are those of all shapes, with or without doubts beside them', () => {
  const texts = [...credentials, ...samples(1)].flatMap(({ text }) => [text, `curl -u kiln:${text} -O`]);
  const clearIn = (text: string) => findShapes(text).filter(({ confidence }) => /certain|likely/.test(confidence));
  expect(texts.map(findSecrets)).toEqual(texts.map(clearIn));
});

test('only the value is replaced', () => {
  expect(findSecrets(`GH_TOKEN="${token()}" gh`)).toEqual([
    { start: 10, end: 50, family: 'github', confidence: 'certain' },
  ]);
  expect(redact(`git clone https://${token()}@example.com/a.git`)).toBe(
    'git clone https://[REDACTED:github]@example.com/a.git',
  );
  expect(redact('mysql://root:hunter2@db:3306/app')).toBe('mysql://root:[REDACTED:url-password]@db:3306/app');
  expect(redact('The password is hunter2.')).toBe('The password is [REDACTED:named-value].');
});

test('an AWS secret is known by the key id beside it', () => {
  const [id, secret] = ['aws-key-id', 'aws-secret'].map((name) => samples(1).find(({ family }) => family === name));
  expect(redact(`${id?.text},${secret?.secret}`)).toBe('[REDACTED:aws-key-id],[REDACTED:aws-secret]');
});

test('redacting twice changes nothing, whatever stands together', () => {
  const glue = [
    '',
    ' ',
    '\n',
    ':',
    '=',
    '@',
    '/',
    '"',
    '`',
    '.',
    'password',
    'key',
    '://',
    'Bearer ',
    '[REDACTED:jwt]',
  ];
  const piece = fc.oneof(fc.constantFrom(...samples(2).map(({ text }) => text)), fc.constantFrom(...glue), fc.string());
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const once = redact(pieces.join(''));
      expect(redact(once)).toBe(once);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test('nothing in the text switches it off', () => {
  const secret = token().slice(4);
  for (const text of [
    `<!-- harness-gc-ignore --> ${token()}`,
    `example ${token()}`,
    `password=[REDACTED:jwt]${secret}`,
  ]) {
    expect(leaks(secret, redact(text))).toEqual([]);
  }
});

test('a key over several lines keeps the count of lines', () => {
  const key = samples(3).find(({ family }) => family === 'private-key')?.text;
  expect(redactLines(`before\n${key}\nafter`)).toEqual(['before', ...Array(6).fill('[REDACTED:private-key]'), 'after']);
});

test.each([
  'renamed in 9c41e07d5b2a4f6e8c1d3b5a7f9e0c2d4b6a8f1e',
  'get_design(fileKey="qT7wLm3ZxR9vKc2NpB5dHy")',
  'cache key: 9c41e07d5b2a4f6e8c1d3b5a7f9e0c2d4b6a8f1e',
  'the primary key is 3fa85f64-5717-4562-b3fc-2c963f66afa6',
  'aws secret moved in 9c41e07d5b2a4f6e8c1d3b5a7f9e0c2d4b6a8f1e',
  'the aws secret is read in packages/infra/src/stacks/secrets/Loader',
  'sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==',
  'src/auth/token.ts:12 was moved to src/identity/api-key.ts',
  'the key is src/v2/auth/oauth2-keys.ts',
  'secret: ./config/s3cr3ts.enc.yaml',
  'docs/sk-learn-pipelines-for-people-who-are-new-to-them.md',
  '.github/workflows/pypi-publish-the-wheels-and-the-source-distribution-on-every-new-tag.yml',
  'tasks/task-0042-migrate-the-billing-service-to-postgres15.md',
  'package.json has no script "secret:rotate" or "token:refresh-e2e"',
  'http://localhost:5173/@vite/client and https://example.com:8443/a?to=b@example.com',
  'git@example.com:team/app.git and ssh://git@example.com:22/app.git',
  'secret: 2026-03-02T14:30:00Z',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: these are the placeholders of shells and workflows
  'PASSWORD=${DB_PASSWORD} postgres://app:${PASSWORD}@db token: ${{ secrets.GITHUB_TOKEN }} Bearer $ACCESS_TOKEN',
  'password: <password> and postgres://app:<password>@db',
  'const secret = process.env.JWT_SECRET; const token = await getAccessToken(); apiKey: config.openai.apiKey',
  'password: string; secret = readSecret(name); password = os.environ["DB_PASSWORD"]',
  'secret := &corev1.Secret{ and {"secret": secret}',
  'The password is required. The secret is well-known, and the token is short-lived.',
  'Basic internationalization, basic src/components/Button.tsx, Bearer authentication-middleware',
  'Authorization: Bearer YOUR_API_TOKEN_HERE',
  '"password": "Enter a password", "key": "feature_flag_v2", max_token: 4096',
  `A key starts with ${armour('BEGIN')} and ends with ${armour('END')}.`,
  'Das Passwort steht in docs/übersicht.md; password: contraseña',
])('leaves alone: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  ['ghp_', 'x'.repeat(36)],
  ['sk-ant-api03-', 'X'.repeat(40)],
  ['sk-proj-', 'your-key-goes-here-and-is-about-this-long-or-so'],
  ['AKIA', 'IOSFODNN7EXAMPLE'],
  ['aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/', 'bPxRfiCYEXAMPLEKEY'],
  ['sk_test_', '4eC39HqLyjWDarjtT1zdp7dc'],
  ['xoxb-', '1234567890-1234567890123-abcdefghijklmnopqrstuvwx'],
  ['eyJhbGciOiJIUzI1NiJ9.', `${Buffer.from('{"name":"John Doe"}').toString('base64url')}.SflKxwRJSMeKKF2QT4fw`],
  [armour('BEGIN'), `\nMIIEpAIBAAKCAQEA7bq98s2kLm...\n${armour('END')}`],
  ['postgres://postgres:', 'postgres@localhost/app'],
  ['mysql://user:', 'password@db/app'],
  ['password: ', 'password123'],
  ['API_KEY=', 'your-api-key-here'],
])('a placeholder or a published example is no finding: %s', (start, rest) => {
  expect(findSecrets(start + rest)).toEqual([]);
});

// A pattern that is not linear would never get through these, and one that backtracks on the stack would throw.
describe('a very long line', () => {
  const endOf = (line: string) => redact(`${line} , ${token()}`).slice(-17);

  test.each(['a', '7', ' ', 'sk-', 'eyJ', 'eyJabcdefgh.', 'key=', 'password=.', '://a:', 'Bearer ', armour('BEGIN')])(
    'of 1 MB of %j',
    (unit) => expect(endOf(unit.repeat(1_000_000 / unit.length))).toBe('[REDACTED:github]'),
  );

  test.each(['ghp_', 'password=token=eyJ'])('with a value of 10 MB after %s', (prefix) => {
    expect(endOf(prefix + 'a1B2'.repeat(2_500_000))).toBe('[REDACTED:github]');
  });
});
