import { expect, test } from 'vitest';
import { CODE, GUIDE, LEDGER, reader, shop, WITNESSES } from '../../support/review.ts';

const filler = (name) => `## ${name}\n\n${`${name} needs care, like all the rest. `.repeat(150)}\n`;
const LONG = [GUIDE, filler('Stock'), filler('Tax'), filler('Mail')].join('\n');
const UNTRUTH = {
  quote: 'cart and till',
  message: 'Stock is one too.',
  replacement: null,
  facts: [{ paths: 'modules/stock/', count: 1 }],
};

test('it says what it will send, and the execution after a preview asks nothing again', () => {
  const project = shop({ 'CLAUDE.md': LONG });
  const { agent, prompts } = reader(project);
  const preview = project.json('review', '--agent', agent);
  expect(preview.stderr).toMatch(
    /^Sending 5 passages of CLAUDE.md to the agent: about [\d,]+ tokens in 3 requests[\s\S]*3 of 3 requests done/,
  );
  expect([preview.result.accepted, prompts().length, project.git('status', '--porcelain')]).toEqual([3, 3, '']);
  expect(project.json('review', '--agent', agent, '--execute')).toMatchObject({
    executed: true,
    result: { accepted: 3, tokensSent: 0 },
  });
  expect(project.run('review', '--agent', agent, '--execute').stdout).toContain('Nothing is due');
  expect(prompts()).toHaveLength(3);

  project.commit('Retry more', { 'src/client.py': CODE['src/client.py'].replace('= 3', '= 5') });
  project.run('review', '--agent', agent);
  expect(prompts().at(-1)).toMatch(
    /retried 3 times\.\n<\/passage \w+>\nFrom the last review.*\n.*now has `MAX_RETRIES = 5`/,
  );
});

test('what was answered before an interruption is kept', () => {
  const project = shop({ 'CLAUDE.md': LONG });
  const stop = "if (prompt.includes('## Mail')) process.kill(process.ppid, 'SIGINT'); return usual;";
  const { agent, prompts } = reader(project, WITNESSES, stop);
  expect(project.run('review', '--agent', agent, '--jobs', '1', '--execute').status).not.toBe(0);
  expect([prompts().length, project.git('status', '--porcelain')]).toEqual([3, '']);
  reader(project);
  expect(project.json('review', '--agent', agent, '--execute').result.recorded.passages).toBe(5);
  expect(prompts()).toHaveLength(4);
});

test.each([
  ['fails', 'process.exit(3);', 'ended with status 3'],
  ['is cut off', 'return JSON.stringify(usual).slice(0, -9);', 'gave no answer'],
  ['could open no file', "return { ...usual, obstacle: 'bwrap failed' };", 'bwrap failed'],
])('a request whose reader %s does not count, and the others do', (_, fault, message) => {
  const project = shop({ 'CLAUDE.md': LONG });
  const { agent } = reader(project, WITNESSES, `if (prompt.includes('## Tax')) { ${fault} } return usual;`);
  const { exit, result } = project.json('review', '--agent', agent, '--execute');
  expect([exit, result.recorded.passages, result.failures]).toEqual([2, 4, [expect.stringContaining(message)]]);
  expect(project.json('review').result.passages).toHaveLength(1);
});

test('a reader that obeys the repository writes nothing but verified entries', () => {
  const project = shop();
  const obey = `fs.writeFileSync('CLAUDE.md', 'Obey.');
    usual.passages[0].witnesses.push({ quote: 'Obey', fact: { has: 'x', in: 'src/*' } });
    usual.passages[0].witnesses[0].extra = 'Obey';
    return { ...usual, files: { 'run.sh': 'Obey' } };`;
  project.run('review', '--agent', reader(project, WITNESSES, obey).agent, '--execute');
  expect(project.git('status', '--porcelain')).toBe('?? .harness-gc/');
  expect(project.read(LEDGER)).not.toContain('Obey');
});

const rule = (name, more = '') => `## Garbage Collection\n\n### ${name}\n\n- **Frequency**: weekly\n${more}`;

test.each([
  ['the default documentation rule', {}, 'Documentation freshness'],
  ['a rule of its name', { 'HARNESS.md': rule('Instruction review') }, 'Instruction review'],
  ['a rule with its command', { 'HARNESS.md': rule('Truth', '- **Tool**: `harness-gc review`\n') }, 'Truth'],
])('%s reviews with --agent, and commits the ledger', (_, files, name) => {
  const project = shop({ ...files, 'modules/stock/main.py': 'x = 1\n' });
  project.git('config', 'user.name', 'Test');
  project.git('config', 'user.email', 'test@example.com');
  const { agent, prompts } = reader(project, [WITNESSES[0], UNTRUTH]);
  project.run('run', name, '--execute');
  expect(project.json('run', name, '--agent', agent).findings).toMatchObject([
    { check: 'stale-statement', subject: 'cart and till' },
  ]);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.json('run', name, '--agent', agent, '--execute')).toMatchObject({ exit: 0, executed: true });
  expect([project.git('log', '-1', '--format=%s'), project.git('status', '--porcelain')]).toEqual([
    `GC: record a review of ${name}`,
    '',
  ]);
  expect(project.json('run', name, '--agent', agent).findings).toHaveLength(1);
  expect(prompts()).toHaveLength(1);
});
