import type { Check, CheckContext } from '../../../core/check.ts';
import { unique, uniqueBy } from '../../../core/collections.ts';
import { sha256 } from '../../../core/digest.ts';
import type { Observation } from '../../../core/finding.ts';
import { memo } from '../../../core/memo.ts';
import { findSecrets, maskFor, type Secret } from '../../../core/secrets/find.ts';
import { isRandom, looksOf } from '../../../core/secrets/values.ts';
import { contentIdOf, type TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { placeOf } from '../../../documents/edit.ts';
import { isTest } from '../../../documents/names.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import { settingsFilesOf } from '../../../documents/settings.ts';

const SHOWS_WHAT_NOT_TO_DO =
  /❌|✗|\b(?:bad|wrong|never|don['’]t|vulnerable|hard-?cod\w+|insecure|unsafe|examples?|fake|dummy|mock\w*|e\.g|invalid|sample|test\w*)\b/i;
/** Such as `"eyJhbGc..."`: the values around it are samples too. */
const SHORTENED_VALUE = /[:=] ?["'][\w-]{4,}(?:\.{3}|…)["']/;
const LOCAL_SERVICE = /^@(?:localhost|127\.|0\.0\.0\.0|\[::1\]|host\.docker|[\w-]+[:/\s"'`])/;
const PUBLISHABLE = /^(?:\w+_publishable|pk_(?:live|test)|phc)_/;
const TYPED_BY_HAND = /abc123|xyz789/i;
const LOG_OR_SCRIPT =
  /^REFLECTION_LOG\.md$|^reflections\/.*\.md$|^\.\w+\/(?:hooks|skills)\/.*\.(?:sh|bash|ps1|py|[cm]?[jt]s)$/;
const REACH = 300;

export const leakedSecret: Check = {
  id: 'leaked-secret',
  category: 'harness',
  summary: 'A harness file holds a credential.',
  explanation: `Scans instruction files and their imports, rules, skills, commands, subagents, the reflection log, the scripts of hooks and skills, settings and MCP configuration. Reports mask whatever may be a secret, but only a clear case is a finding. The value is never printed, and never tested against its service.

- **error**: a token with its issuer's prefix, or a private key.
- **warning**: a random-looking value that a setting or a sentence calls a password, key or token, in a file that git would share.
- **info**: such a value in sample code, for a service on localhost, or that a person may have made up; or a credential in settings that git ignores or that are the user's own, which is where it belongs.

Placeholders, variable references and the example keys of vendors' documentation are fine.

There is no fix: a credential that was committed stays in history, so it has to be revoked.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await leakedSecrets(context), 'no instruction files');
  },
};

async function leakedSecrets(context: CheckContext): Promise<Examined> {
  const [{ agentFiles, documents, problems }, settings] = await Promise.all([
    discover(context),
    settingsFilesOf(context),
  ]);
  const reader = new Reader(context);
  const loaded = [
    ...[...agentFiles, ...documents.filter(({ kind }) => kind !== 'reading')].map(({ path }) => path),
    ...context.snapshot.paths.matching(LOG_OR_SCRIPT).filter((path) => !isTest(path) && !isForeign(path)),
  ];
  const read = async (paths: string[]): Promise<TextFile[]> =>
    unique(await Promise.all(unique(paths).map((path) => reader.text(path)))).filter((file) => file !== undefined);
  const [texts, configuration] = await Promise.all([read(loaded), read(settings.map(({ name }) => name))]);
  const files = unique([...texts, ...configuration]);
  const hasAny = (file: TextFile): boolean =>
    context.byContent.recall(['has secrets', contentIdOf(file)], () => secretsIn(file).length > 0);
  const observations = files.filter(hasAny).flatMap((file) =>
    oncePerLine(file, secretsIn(file))
      .filter((secret) => !isCode(file, secret))
      .map((secret) => describe(context, file, secret, configuration.includes(file))),
  );
  return { observations, files: files.map(({ path }) => path), problems: [...problems, ...reader.problems] };
}

const secretsIn = memo(({ text }: TextFile) => findSecrets(text));

/** One command may send the same key in a header and in its address. */
function oncePerLine(file: TextFile, secrets: Secret[]): Secret[] {
  return uniqueBy(secrets, (secret) => `${file.lineAround(secret.start).start} ${file.slice(secret)}`);
}

/** `firstKey = cache.keys()` and `token: session.token,` give a name to what a program computes. */
function isCode(file: TextFile, secret: Secret): boolean {
  const rest = file.text.slice(secret.start, secret.end + 1);
  return (
    secret.confidence !== 'certain' && /^[A-Za-z_][\w.]*\($|^[A-Za-z_]\w{0,23}(?:\.[A-Za-z_]\w{0,23})+,/.test(rest)
  );
}

function describe({ snapshot }: CheckContext, file: TextFile, secret: Secret, isSettings: boolean): Observation {
  const isShared = snapshot.paths.hasFile(file.path);
  const doubt = isSettings && !isShared ? 'git does not share this file' : doubtAbout(file, secret, isSettings);
  const exposure = isShared ? 'everyone with a clone can read it' : 'it is sent to the model with the file';
  return {
    severity: doubt ? 'info' : secret.confidence === 'certain' && isShared ? 'error' : 'warning',
    ...placeOf(file, secret),
    subject: maskFor(secret.family),
    // Too short to confirm a guess, and long enough to notice that one key was swapped for another.
    identity: sha256(file.slice(secret)).slice(0, 4),
    message: `${secret.confidence === 'certain' ? 'this is' : 'this looks like'} a credential (${secret.family})`,
    evidence: [
      { text: doubt ? `not certain: ${doubt}` : `${exposure}: revoke it, and name an environment variable instead` },
    ],
  };
}

function doubtAbout(file: TextFile, secret: Secret, isSettings: boolean): string | undefined {
  if (LOCAL_SERVICE.test(file.text.slice(secret.end, secret.end + 80)))
    return 'it is for a service on the same machine';
  if (/^(?:\.{3}|…)/.test(file.text.slice(secret.end, secret.end + 3))) return 'it is cut short';
  if (/^0x[\da-f]{40}$/i.test(file.slice(secret))) return 'it has the shape of a public address';
  if (PUBLISHABLE.test(file.slice(secret))) return 'its prefix marks a key that is made to be published';
  if (TYPED_BY_HAND.test(file.slice(secret))) return 'it does not look like a generated value';
  if (secret.confidence === 'certain' && secret.family !== 'jwt') return undefined;
  if (!looksGenerated(file.slice(secret))) return 'it does not look like a generated value';
  const end = Math.min(file.lineAround(secret.end).end, secret.end + REACH);
  const around = file.text.slice(Math.max(secret.start - REACH, 0), end);
  return !isSettings && (SHOWS_WHAT_NOT_TO_DO.test(around) || SHORTENED_VALUE.test(around))
    ? 'it stands in an example'
    : undefined;
}

/** People choose the passwords of their examples, and type `xyz` or count up for the rest. */
function looksGenerated(value: string): boolean {
  return (value.length >= 12 || looksOf(value) === 'strong') && isRandom(value) && !/123456|xyz/i.test(value);
}
