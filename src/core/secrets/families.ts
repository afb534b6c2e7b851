// The one table of what a secret looks like. To stay linear, a pattern either fails within a bounded distance or
// can start only once in a run of its own alphabet.

import { isExample, isHashOrUuid, isPlaceOrTime, isReference, isWords } from './harmless.ts';
import { endOfPrivateKey } from './private-key.ts';
import { looksOf } from './values.ts';

/**
 * `certain` has its issuer's own prefix or armour, and `likely` is clearly given to a credential's name. `possible` could be
 * a credential, going by its place or its looks. An `example` has the shape of a secret, and is not one.
 */
export type Certainty = 'certain' | 'likely' | 'possible' | 'example';

export interface Family {
  name: string;
  /** Quick to test, and in any text that holds such a secret. Most text never waits for `pattern` to be compiled. */
  hint: RegExp;
  /** The value is the group that matched, which ends the match, or else the whole match. */
  pattern: RegExp;
  /** Undefined for text that is harmless. */
  judge(value: string, match: RegExpExecArray): Certainty | undefined;
  /** Its verdict is never more than `possible`. */
  isDoubtful?: boolean;
  /** For a value that goes on after the match. Undefined when none follows. */
  extend?(text: string, from: number): number | undefined;
}

/** Such as `\n` or `%20`. */
const ESCAPE = String.raw`\\[nrt]|%[0-9A-F]{2}`;
/** A short prefix counts only at the start of a word. */
const START = `(?:(?<![A-Za-z0-9])|(?<=${ESCAPE}))`;
const END = '(?![A-Za-z0-9])';
const ASSIGNED = String.raw`\\?["'\x60*]{0,3}(?:[ \t]{0,20}(?:=>|:=|[=:])| is:? )\*{0,2}[ \t]{0,20}`;
const QUOTE = String.raw`(?:\\?["'\x60])?`;
const TOKEN = String.raw`[\w~+/-][\w.~+/-]*[\w~+/-]={0,2}`;
const AWS_KEY_ID = '(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}';
const NEAR_AWS_SECRET = new RegExp(`${AWS_KEY_ID}|aws.{0,20}secret|secret.?access.?key`, 'i');
const DEFAULT_PASSWORD =
  /^(?:my|test|dev|db)?[-_]?(?:pass(?:word|wd)?|pwd?|secret|token|admin|root|guest|postgres|test)\d{0,3}$/i;

export const FAMILIES: Family[] = [
  prefixed('anthropic', /sk-ant-/, String.raw`sk-ant-[a-z]{3,5}\d\d-[\w-]{20,}`),
  prefixed('openrouter', /sk-or-v1-/, 'sk-or-v1-[0-9a-f]{48,}'),
  prefixed(
    'openai',
    /sk-[\w-]{32}/,
    String.raw`sk-(?:proj|svcacct|admin)-[\w-]{40,}|${START}sk-(?!ant-|or-v1-)[\w-]{32,}`,
  ),
  prefixed('groq', /gsk_/, 'gsk_[A-Za-z0-9]{40,}'),
  prefixed('xai', /xai-/, 'xai-[A-Za-z0-9]{60,}'),
  prefixed('perplexity', /pplx-/, 'pplx-[A-Za-z0-9]{40,}'),
  prefixed('hugging-face', /hf_|api_org_/, `${START}(?:hf|api_org)_[A-Za-z0-9]{30,}`),
  prefixed('google', /AIza|GOCSPX-/, String.raw`AIza[\w-]{30,}|GOCSPX-[\w-]{24,}`),
  prefixed('github', /gh[pousr]_|github_pat_/, String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{60,}`),
  prefixed('gitlab', /glpat-/, String.raw`glpat-[\w-]{20,}(?:\.\w{2}\.\w{9})?`),
  prefixed('npm', /npm_/, 'npm_[A-Za-z0-9]{32,}'),
  prefixed('pypi', /pypi-/, String.raw`pypi-[\w-]{60,}`),
  prefixed('aws-key-id', /A[KSB]IA|ACCA/, `${START}${AWS_KEY_ID}${END}`),
  prefixed('azure', /AccountKey=|Q~/, String.raw`AccountKey=([A-Za-z0-9+/]{60,}={0,2})|[\w.~-]{4}Q~[\w.~-]{30,}[\w~-]`),
  prefixed('slack', /xox|xapp/, String.raw`(?:xoxe\.)?(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{16,}`),
  prefixed('slack', /hooks\.slack/, String.raw`hooks\.slack\.com/((?:services|workflows|triggers)/[A-Za-z0-9/]{30,})`),
  prefixed(
    'stripe',
    /k_(?:live|test|prod)_|whsec_/,
    `${START}[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/]{28,}`,
  ),
  prefixed('sendgrid', /SG\./, String.raw`SG\.[\w-]{20,24}\.[\w-]{39,}`),
  prefixed('twilio', /SK[\da-fA-F]{32}/, `${START}SK[0-9a-fA-F]{32,}${END}`),
  prefixed('telegram', /\d{6}:/, String.raw`(?:${START}|(?<=bot))\d{6,12}:(?![0-9a-f-]{34})[\w-]{34,}`),
  prefixed('linear', /lin_api_/, 'lin_api_[A-Za-z0-9]{36,}'),
  prefixed('notion', /ntn_/, 'ntn_[A-Za-z0-9]{40,}'),
  prefixed('shopify', /shp[acpst]{2}_/, 'shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}'),
  prefixed('vault', /hv[sb]\./, String.raw`hv[sb]\.[\w-]{80,}`),
  prefixed('digitalocean', /_v1_/, 'do[opr]_v1_[0-9a-f]{60,}'),
  prefixed('databricks', /dapi[\da-f]{32}/, `${START}dapi[0-9a-f]{32,}${END}`),
  prefixed('age', /AGE-SECRET/, 'AGE-SECRET-KEY-1[A-Z0-9]{50,}'),
  prefixed('1password', /ops_/, 'ops_[A-Za-z0-9+/]{200,}={0,3}'),
  {
    name: 'private-key',
    hint: /PRIVATE KEY/,
    pattern: /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g,
    extend: endOfPrivateKey,
    // Real keys hold runs of one letter, so only an ellipsis or crosses mark an example.
    judge: (value) => (/\.{3}|…|x{8}/i.test(value) ? 'example' : 'certain'),
  },
  {
    name: 'jwt',
    hint: /eyJ/,
    pattern: compile(String.raw`(?:(?<![\w-])|(?<=${ESCAPE}))eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`),
    judge: (value) => (isExample(value) || /John Doe|-demo"/.test(decoded(value.split('.')[1])) ? 'example' : 'likely'),
  },
  {
    name: 'aws-secret',
    hint: /A[KSB]IA|ACCA|secret/i,
    pattern: /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{40}(?![A-Za-z0-9+/])/g,
    judge(value, { input, index }) {
      if (isHashOrUuid(value) || isWords(value)) return undefined;
      return NEAR_AWS_SECRET.test(input.slice(Math.max(index - 200, 0), index + 240)) ? likely(value) : undefined;
    },
  },
  {
    name: 'url-password',
    hint: /:\/\/[^\s/]{0,100}:/,
    pattern: /:\/\/[^\s:/[]{0,100}:(?!\d+[/?#])([^\s/"'`]{1,300}|[A-Za-z0-9+/=]{16,300})(?=@)/g,
    judge(value, [written]) {
      if (isReference(value) || isPlaceOrTime(value)) return undefined;
      return DEFAULT_PASSWORD.test(value) || written === `://${value}:${value}` ? 'example' : likely(value);
    },
  },
  {
    name: 'http-credentials',
    hint: /bearer|basic/i,
    pattern: new RegExp(String.raw`\b(?:Bearer|Basic)[ \t]{1,4}(${TOKEN})`, 'gi'),
    judge: (value) => (/^\w+:(?:pass|password)$/.test(decoded(value)) ? undefined : judgeToken(value, 16)),
  },
  {
    name: 'named-value',
    hint: /pass[wp]|pwd|secret/i,
    pattern: new RegExp(
      String.raw`(?:pass(?:word|wd|phrase)|pwd|secret)${ASSIGNED}(?:\\?["'\x60]([^\n"'\x60]{1,200})(?=["'\x60])|${QUOTE}([^\s"'\x60]*[^\s"'\x60.,;:]))`,
      'gi',
    ),
    judge: judgePassword,
  },
  {
    name: 'named-value',
    hint: /token|key/i,
    pattern: new RegExp(
      `(?:token|(?:api|access|secret|private|auth|signing|encryption|licen[cs]e|master)[-_ ]?key)${ASSIGNED}${QUOTE}(${TOKEN})`,
      'gi',
    ),
    judge: (value) => judgeToken(value, 8),
  },
  {
    name: 'named-value',
    hint: /--[\w-]{0,30}(?:key|token|secret|password)/i,
    // On a command line, or as the next string of a list of arguments.
    pattern: new RegExp(
      String.raw`--[\w-]{0,30}(?:key|token|secret|password)(?: |["'],\s{0,40})${QUOTE}(${TOKEN})`,
      'gi',
    ),
    judge: (value) => (value.startsWith('-') ? undefined : judgeToken(value, 12)),
  },
  {
    name: 'named-value',
    hint: /key/i,
    pattern: new RegExp(`(?<!file|cache|sort|partition|idempotency)key${ASSIGNED}${QUOTE}(${TOKEN})`, 'gi'),
    // A "key" is mostly that of a map or a cache, which may well be a hash. In an environment variable it is a
    // credential.
    judge: (value, [written]) =>
      isHashOrUuid(value) && !written.startsWith('KEY') ? undefined : judgeToken(value, 12),
  },
  placed(
    /--[\w-]{0,30}(?:key|token|secret|password)["']/i,
    /--[\w-]{0,30}(?:password|token|secret|api-?key)["'],\s{0,80}["']([^\s"']{1,200})/gi,
  ),
  placed(/curl /, /\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]?["']?[^\s:"']{1,100}:([^\s"']{1,200})/g),
  placed(
    /mysql|mariadb|sshpass|redis-cli| login /,
    /(?:\b(?:mysql\w{0,6}|mariadb)\b[^\n]{0,200}? -p|\bsshpass -p ?|\bredis-cli\b[^\n]{0,200}? -a | login [^\n]{0,200}?-p )["']?([^\s"'`]{1,200})/g,
  ),
  placed(
    /: *[|>]/,
    /(?:pass(?:word|wd|phrase)|secret|token|api[-_]?key): *[|>][+-]?\r?\n[ \t]{1,40}([^\r\n]{1,500})/gi,
  ),
  placed(/ldap\w+ /, /\bldap\w{1,10} [^\n]{0,200}?-w ["']?([^\s"'`]{1,200})/g),
  placed(/sqlplus |thin:/, /(?:\bsqlplus (?:-\w+ )?|:thin:)\w{1,60}\/([^\s@"'`]{1,200})/g),
  placed(/ pass:/, / -pass(?:in|out)? pass:([^\s"'`]{1,200})/g),
  placed(/zip /, /\b(?:un)?zip [^\n]{0,60}?-P ["']?([^\s"'`]{1,200})/g),
  placed(/ \/user:/, /\bnet use [^\n]{0,100}? \/user:\S{1,100} ([^\s"'`/*]{1,200})/g),
  // In a connection string, braces quote a value. Around a plain name they make a template.
  placed(/=\{/, /;\s?(?:pwd|password)=\{(?![\w.]{1,60}\}|\{)([^}\n]{1,200})/gi),
  placed(/seed:/i, /\bseed: ((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b/gi),
  placed(/sudo -S/, /\becho ["']?([^\s"']{1,200})(?=["']? ?\| ?sudo -S)/g),
  placed(/the code is \d/i, /\bthe code is (\d{4,10})\b/gi),
  placed(
    /(?:root|admin)(?::| \/ | and )[a-z]+\d/i,
    /(?<![\w/])(?:root|admin)(?::| \/ | and )([a-z]{4,30}\d\S{0,30}?)(?=[.,]?(?:\s|$))/gi,
  ),
  placed(/:\/\/\w{20,100}@/, /:\/\/(\w{20,100})(?=@)/g),
  placed(/[?&](?:sig|app_?id|code)/i, /[?&](?:sig|signature|app_?id|code)=(?=[a-z%]{0,40}\d)([\w%-]{20,500})/gi),
  placed(/identified by/i, /\bidentified by ["']([^\n"']{1,200})/gi),
  {
    // It needs no name, so it is found in any language.
    name: 'password',
    isDoubtful: true,
    hint: /[A-Za-z\d][!#$%&*@^]{1,4}[A-Za-z\d]/,
    pattern: /(?<![^\s"'`(:=\u2e80-\uffef])[A-Za-z\d][A-Za-z\d!#$%&*@^]{7,63}(?![^\s"'`),;.\u2e80-\uffef]|\.\w)/g,
    judge: (value) =>
      /[!#$%&*@^]./.test(value.replace(/%[\dA-F]{2}/g, '')) && looksOf(value) === 'strong' ? 'possible' : undefined,
  },
];

/** A credential that only its place in a command or a setting gives away. */
function placed(hint: RegExp, pattern: RegExp): Family {
  return {
    name: 'named-value',
    hint,
    pattern,
    isDoubtful: true,
    judge: (value) => (isReference(value) ? undefined : 'possible'),
  };
}

/** A credential that its issuer marks with a prefix. */
function prefixed(name: string, hint: RegExp, source: string): Family {
  return {
    name,
    hint,
    pattern: compile(source),
    judge(value) {
      // A long file name can begin like a key: sk-learn-pipelines-for-beginners.
      if (isWords(value) && value.split(/[-_]/).length > 4) return undefined;
      return isExample(value) ? 'example' : 'certain';
    },
  };
}

/** V8 runs out of stack on a very long match of `[a-z]{8,}`, but not of `[a-z]{8}[a-z]*`. */
function compile(source: string): RegExp {
  return new RegExp(source.replace(/(\[[^[\]]+\])\{(\d+),\}/g, '$1{$2}$1*'), 'g');
}

function likely(value: string): Certainty {
  return isExample(value) ? 'example' : 'likely';
}

function judgeToken(value: string, shortest: number): Certainty | undefined {
  return value.length < shortest || isPlaceOrTime(value) || isWords(value) ? undefined : likely(value);
}

/** People choose passwords, so a word with a digit in it is enough. */
function judgePassword(value: string): Certainty | undefined {
  if (value.length < 6 || isReference(value) || isPlaceOrTime(value) || /^[*.…]+$/.test(value)) return undefined;
  const bare = value.replace(/^\(|[)\]}*?]{1,3}$/g, '');
  if (isWords(bare) && (!/\d/.test(bare) || /^[A-Z\d]+_[A-Z\d_]+$/.test(bare))) return undefined;
  return DEFAULT_PASSWORD.test(value) ? 'example' : likely(value);
}

function decoded(base64 = ''): string {
  return Buffer.from(base64, 'base64').toString('latin1');
}
