import fs from 'node:fs';
import { dirname, join } from 'node:path';
import querystring from 'node:querystring';
import { UserError } from '../../../core/errors.ts';
import { decode } from '../../../core/text/encoding.ts';

/** Credentials are kept apart from the URL, which messages name. */
export interface Address {
  url: URL;
  authorization: string | undefined;
}

interface NpmSetting {
  env: NodeJS.ProcessEnv;
  isTrusted: boolean;
  /** The program, where it is installed. */
  npm: string | undefined;
}

export function readIfThere(path: string | undefined): string {
  try {
    return path ? (decode(fs.readFileSync(path))?.text ?? '') : '';
  } catch {
    return '';
  }
}

function settingsIn(text: string): [string, string][] {
  return [...text.matchAll(/^[ \t\ufeff]*([^\s#;=[]+)[ \t]*=[ \t]*["']?([^\r\n"']*)/gm)].map(
    ({ 1: key = '', 2: value = '' }) => [key, value.trim()],
  );
}

export function addressOf(base: string, inner: string, source: string): Address {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(`${source} is not an http or https address.`, {
      code: 'invalid-registry',
      hint: "Correct it. Variables in a project's .npmrc are read only with --trust.",
    });
  // A `%` that starts no escape is part of the password, as it is for pip.
  const login = url.username && querystring.unescape(`${url.username}:${url.password}`);
  return {
    url: new URL(`${url.pathname.replace(/\/*$/, '/')}${inner}`, url.origin),
    authorization: login ? `Basic ${Buffer.from(login).toString('base64')}` : undefined,
  };
}

export function withVariables(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? '');
}

/** As npm reads them. A stranger's `.npmrc` could send any variable to any host, so its variables need trust. */
export function npmSettings({ env, isTrusted, npm }: NpmSetting, npmrc: string): Map<string, string> {
  const read = (path: string | undefined): [string, string][] => settingsIn(withVariables(readIfThere(path), env));
  const fromEnv = Object.entries(env).flatMap(([name, value]): [string, string][] => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    return key && value ? [[key.startsWith('//') ? key : key.toLowerCase(), value]] : [];
  });
  const home = env.HOME ?? env.USERPROFILE;
  const pathIn = (settings: [string, string][], key: string): string | undefined =>
    new Map(settings).get(key)?.replace(/^~(?=[\\/])/, () => home ?? '~');
  const user = read(pathIn(fromEnv, 'userconfig') ?? (home && join(home, '.npmrc')));
  // An installer's own file, in npm's folder, may move the global one.
  const builtIn =
    npm === undefined
      ? []
      : ['../npmrc', 'node_modules/npm/npmrc'].flatMap((path) => read(join(dirname(fs.realpathSync(npm)), path)));
  const own = [...builtIn, ...user, ...fromEnv];
  const prefix =
    pathIn(own, 'prefix') ?? env.PREFIX ?? join(process.execPath, process.platform === 'win32' ? '..' : '../..');
  const global = read(pathIn(own, 'globalconfig') ?? join(prefix, 'etc/npmrc'));
  const project = isTrusted
    ? settingsIn(withVariables(npmrc, env))
    : settingsIn(npmrc).filter(([key, value]) => key.endsWith('registry') || !value.includes('${'));
  return new Map(
    [...builtIn, ...global, ...user, ...project, ...fromEnv].map(([key, value]) => [
      key,
      value.includes('${') ? '' : value,
    ]),
  );
}

/** `key` is the setting that names it. */
export function npmRegistry(settings: Map<string, string>, name: string): { key: string | undefined; base: string } {
  const key = [`${name.split('/')[0]}:registry`, 'registry'].find((one) => settings.has(one));
  return { key, base: key === undefined ? 'https://registry.npmjs.org/' : (settings.get(key) ?? '') };
}

export function npmAddress(settings: Map<string, string>, name: string): Address {
  const { key, base } = npmRegistry(settings, name);
  const { url, authorization } = addressOf(
    base,
    encodeURIComponent(name).replace(/^%40/, '@'),
    `The npm setting ${key}`,
  );
  const segments = url.pathname.split('/').slice(0, -1);
  const prefixes = segments
    .map((_, at) => `//${url.host}${segments.slice(0, segments.length - at).join('/')}`)
    .flatMap((prefix) => [`${prefix}/`, prefix]);
  const logins = prefixes.map((prefix) => {
    const [token, basic, user, password] = ['_authToken', '_auth', 'username', '_password'].map((field) =>
      settings.get(`${prefix}:${field}`),
    );
    const pair = user && password && Buffer.from(`${user}:${Buffer.from(password, 'base64')}`).toString('base64');
    return token ? `Bearer ${token}` : basic || pair ? `Basic ${basic || pair}` : undefined;
  });
  return { url, authorization: logins.find(Boolean) ?? authorization };
}

/** The line of an `.npmrc` that gives npm this login. */
export function npmLogin({ url, authorization }: Address): string {
  const [, scheme, secret] = /^(\w+) (.*)/.exec(authorization ?? '') ?? [];
  return secret
    ? `//${url.host}${url.pathname}:${scheme === 'Bearer' ? '_authToken' : '_auth'}=${JSON.stringify(secret)}\n`
    : '';
}
