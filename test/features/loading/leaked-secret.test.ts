import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { json, repository } from '../../support/project.ts';

const random = (seed, length) => createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length);
const TOKEN = `ghp_${random('token', 36)}`;
const VALUE = random('value', 32);

test('credentials are found in instructions and settings, and printed in no format', () => {
  const project = repository({
    '.gitignore': '.claude/settings.local.json\n',
    'CLAUDE.md': `Push with ${TOKEN}.\n`,
    '.mcp.json': json({ mcpServers: { a: { command: 'a', env: { API_KEY: VALUE } } } }),
    '.claude/settings.local.json': json({ env: { GH: TOKEN } }),
  });
  expect(project.findings('--only', 'leaked-secret', '--all')).toEqual([
    '.claude/settings.local.json:3 info leaked-secret [REDACTED:github]',
    '.mcp.json:6 warning leaked-secret [REDACTED:named-value]',
    'CLAUDE.md:1 error leaked-secret [REDACTED:github]',
  ]);
  for (const format of ['text', 'json', 'sarif', 'github', 'markdown']) {
    expect(project.run('check', '--all', '--format', format).stdout).not.toMatch(
      new RegExp(`${TOKEN.slice(4, 14)}|${VALUE.slice(0, 10)}`),
    );
  }
});

test('placeholders, references, samples and local services are fine', () => {
  const text = [
    `Set \`ghp_${'x'.repeat(36)}\` or \`API_KEY=\${API_KEY}\`.`,
    `Authorization: Bearer ${VALUE}...`,
    `postgres://app:${VALUE}@localhost/app`,
    `Never write \`api_key = "${VALUE}"\`.`,
  ];
  expect(repository({ 'CLAUDE.md': text.join('\n\n') }).findings()).toEqual([]);
});

test('a name made of words and abbreviations is no key, and random letters in its place are one', () => {
  const names = [
    'getMcpApiKeyStatus',
    'isApiKeySetForMcp',
    'readHttpJwtFromEnv',
    'LoadSshKeyOrGPGKey',
    'getJwtForSdkUserAndSetTlsKeyPair',
  ];
  const text = [...names, 'qZrTkWbNxHvPmLcYsD'].flatMap((name) => [
    `The API key is read by \`isApiKeySet\` and \`${name}\`.`,
    `Pass \`apiKey: ${name}\` to the client.`,
  ]);
  const found = repository({ 'CLAUDE.md': text.join('\n\n') }).findings('--only', 'leaked-secret', '--all');
  expect(found.map((line) => line.split(' ', 2).join(' '))).toEqual(['CLAUDE.md:21 warning', 'CLAUDE.md:23 warning']);
});

test('a sentence in any language makes a clear instance, and a doubt makes no warning', () => {
  const hex = createHash('sha256').update('kiln').digest('hex');
  const text = [
    `Der Schlüssel für den Ofen lautet ${hex.slice(0, 32)}.`,
    `Host=kiln;Pwd=${VALUE.slice(0, 6)}7qZ;`,
    `Sign in as potter / ${VALUE.slice(0, 5)}#4rT`,
    `Keep the signing key of the kiln, \`${hex}\`, offline.`,
    `The key file has the checksum ${hex}.`,
    `The token refresh broke in ${hex.slice(0, 40)}.`,
    'The wifi password is marigold.',
    `Run \`tmux send-keys /opt/store/${hex.slice(0, 32)}-shell/bin/sh\`.`,
  ];
  const found = repository({ 'CLAUDE.md': text.join('\n\n') }).findings('--only', 'leaked-secret');
  expect(found).toEqual([1, 3, 5, 7].map((line) => `CLAUDE.md:${line} warning leaked-secret [REDACTED:named-value]`));
});

test("a server's argument and a hook's script", () => {
  const key = 'q7Kx2Lm9Zr4Tb8Wn3Vc6Hd1Jf5Gs';
  const project = repository({
    '.mcp.json': JSON.stringify({ mcpServers: { a: { command: 'serve', args: ['--api-key', key] } } }, null, 2),
    '.claude/hooks/notify.sh': `notify --token ${key}\n`,
  });
  expect(project.findings('--only', 'leaked-secret').map((finding) => finding.split(' ')[0])).toEqual([
    '.claude/hooks/notify.sh:1',
    '.mcp.json:7',
  ]);
});

test('a token beside a value that is cut short is a sample', () => {
  const answer = (first) => ({
    'CLAUDE.md': `{\n  "id": "${first}",\n  "refresh_token": "q7Rv2KpX9mLw4TzB8nYc3J"\n}\n`,
  });
  const project = repository(answer('mill'));
  expect(project.findings('--only', 'leaked-secret')).toHaveLength(1);
  project.write(answer('eyJr...'));
  expect(project.findings('--only', 'leaked-secret')).toEqual([]);
});
