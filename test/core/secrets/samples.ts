// Tokens are built at run time from a prefix and a seeded generator, so the repository holds none.

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const A = `${LETTERS}0123456789`;
const U = `${A}-_`;
const B = `${A}+/`;
const HEX = '0123456789abcdef';
const DIGITS = '0123456789';
const CAPITALS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

export interface Sample {
  family: string;
  confidence: 'certain' | 'likely';
  /** The secret with what has to stand around it. */
  text: string;
  /** The random part. */
  secret: string;
}

export const armour = (edge: 'BEGIN' | 'END', kind = 'RSA ') => `-----${edge} ${kind}PRIVATE KEY-----`;

/** One secret of every shape. */
export function samples(seed: number): Sample[] {
  let state = seed >>> 0;
  const random = (alphabet: string, length: number) =>
    Array.from({ length }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return alphabet[Math.floor((state / 2 ** 32) * alphabet.length)];
    }).join('');
  const sample =
    (confidence: Sample['confidence']) =>
    (family: string, before: string, secret: string, after = ''): Sample => ({
      family,
      confidence,
      text: before + secret + after,
      secret,
    });
  const [certain, likely] = [sample('certain'), sample('likely')];
  const keyLines = (lineEnd: string) => [64, 64, 64, 18].map((length) => random(B, length)).join(lineEnd);

  return [
    ...['api03', 'admin01', 'oat01'].map((kind) => certain('anthropic', `sk-ant-${kind}-`, random(U, 95))),
    ...['proj', 'svcacct', 'admin'].map((kind) => certain('openai', `sk-${kind}-`, random(U, 156))),
    certain('openai', 'sk-', random(A, 48)),
    certain('openrouter', 'sk-or-v1-', random(HEX, 64)),
    certain('groq', 'gsk_', random(A, 52)),
    certain('xai', 'xai-', random(A, 80)),
    certain('perplexity', 'pplx-', random(A, 48)),
    ...['hf_', 'api_org_'].map((prefix) => certain('hugging-face', prefix, random(LETTERS, 34))),
    certain('google', 'AIza', random(U, 35)),
    certain('google', 'GOCSPX-', random(U, 28)),
    ...[...'pousr'].map((kind) => certain('github', `gh${kind}_`, random(A, 36))),
    certain('github', 'github_pat_', random(`${A}_`, 82)),
    certain('gitlab', 'glpat-', random(U, 20)),
    certain('npm', 'npm_', random(A, 36)),
    certain('pypi', 'pypi-', random(U, 120)),
    ...['AKIA', 'ASIA', 'ABIA', 'ACCA'].map((prefix) => certain('aws-key-id', prefix, random(CAPITALS, 16))),
    likely('aws-secret', 'aws_secret_access_key = ', random(B, 40)),
    certain('azure', 'AccountKey=', random(B, 86), '=='),
    certain('azure', '', `${random(A, 3)}8Q~${random(U, 34)}`),
    ...['xoxb', 'xoxp', 'xoxe', 'xapp'].map((kind) =>
      certain('slack', `${kind}-`, `${random(DIGITS, 12)}-${random(DIGITS, 13)}-${random(A, 24)}`),
    ),
    certain(
      'slack',
      'https://hooks.slack.com/services/',
      `T${random(CAPITALS, 8)}/B${random(CAPITALS, 10)}/${random(A, 24)}`,
    ),
    ...['sk_live_', 'rk_test_', 'sk_prod_'].map((prefix) => certain('stripe', prefix, random(A, 24))),
    certain('stripe', 'whsec_', random(A, 32)),
    certain('sendgrid', 'SG.', `${random(U, 22)}.${random(U, 43)}`),
    certain('twilio', 'SK', random(HEX, 32)),
    certain('telegram', `${random(DIGITS, 10)}:`, random(U, 35)),
    certain('linear', 'lin_api_', random(A, 40)),
    certain('notion', 'ntn_', random(A, 46)),
    certain('shopify', 'shpat_', random(HEX, 32)),
    ...['hvs.', 'hvb.'].map((prefix) => certain('vault', prefix, random(U, 95))),
    certain('digitalocean', 'dop_v1_', random(HEX, 64)),
    certain('databricks', 'dapi', random(HEX, 32)),
    certain('age', 'AGE-SECRET-KEY-1', random(CAPITALS, 58)),
    certain('1password', 'ops_', random(B, 260)),
    likely('jwt', 'eyJ', [33, 80, 43].map((length) => random(U, length)).join('.')),
    certain('private-key', `${armour('BEGIN')}\n`, keyLines('\n'), `\n${armour('END')}`),
    certain('private-key', `${armour('BEGIN', '')}\\n`, keyLines('\\n'), `\\n${armour('END', '')}`),
    certain('private-key', `${armour('BEGIN', 'OPENSSH ')}\n`, keyLines('\n')),
    certain('private-key', `${armour('BEGIN')}\\n`, keyLines('\\n')),
    likely('url-password', 'postgres://app:', random(A, 14), '@localhost:5432/app'),
    likely('url-password', 'redis://:', `${random(LETTERS, 9)}@${random(A, 9)}`, '@cache.internal'),
    likely('http-credentials', 'Authorization: Bearer ', random(U, 32)),
    likely('http-credentials', 'Authorization: Basic ', random(B, 26), '=='),
    likely('named-value', 'DB_PASSWORD=', `${random(A, 8)}!${random(A, 5)}`),
    likely('named-value', 'the staging password is ', `${random(A, 12)}7`),
    likely('named-value', '"clientSecret": "', random(A, 24), '"'),
    likely('named-value', 'api_key: ', random(HEX, 32)),
    likely('named-value', 'DEPLOY_KEY=', random(HEX, 32)),
    likely('named-value', 'https://ci.internal/hook?token=', random(A, 24), '&ref=main'),
  ];
}

/** A token with no odd character, so it can be part of a file name. */
export function token(seed = 1) {
  return samples(seed).find(({ family }) => family === 'github')?.text ?? '';
}

/** The runs of 8 characters of a secret that a text repeats. */
export function leaks(secret: string, text: string) {
  const runs = Array.from({ length: secret.length - 7 }, (_, start) => secret.slice(start, start + 8));
  return runs.filter((run) => text.includes(run));
}
