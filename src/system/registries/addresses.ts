import fs from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';

/** Credentials are kept apart from the URL, which messages name. */
export interface Address {
  url: URL;
  authorization: string | undefined;
}

function readIfThere(path: string | undefined): string {
  try {
    return path ? fs.readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

function settingsIn(text: string): [string, string][] {
  return [...text.matchAll(/^[ \t\ufeff]*([^\s#;=[]+)[ \t]*=[ \t]*["']?([^\r\n"']*)/gm)].map(
    ({ 1: key = '', 2: value = '' }) => [key, value.trim()],
  );
}

function addressOf(base: string, inner: string, source: string): Address {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(`${source} is not an http or https address.`, {
      code: 'invalid-registry',
      hint: "Correct it. Variables in a project's .npmrc are read only with --trust.",
    });
  const login = url.username && `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
  return {
    url: new URL(`${url.pathname.replace(/\/*$/, '/')}${inner}`, url.origin),
    authorization: login ? `Basic ${Buffer.from(login).toString('base64')}` : undefined,
  };
}

/** As npm reads them. A stranger's `.npmrc` could send any variable to any host, so its variables need trust. */
export function npmSettings(env: NodeJS.ProcessEnv, npmrc: string, isTrusted: boolean): Map<string, string> {
  const expand = (text: string): string => text.replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? '');
  const fromEnv = Object.entries(env).flatMap(([name, value]): [string, string][] => {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    return key && value ? [[key.startsWith('//') ? key : key.toLowerCase(), value]] : [];
  });
  const home = env.HOME ?? env.USERPROFILE;
  const user = readIfThere(new Map(fromEnv).get('userconfig') ?? (home && join(home, '.npmrc')));
  const project = isTrusted
    ? settingsIn(expand(npmrc))
    : settingsIn(npmrc).filter(([key, value]) => key.endsWith('registry') || !value.includes('${'));
  return new Map(
    [...settingsIn(expand(user)), ...project, ...fromEnv].map(([key, value]) => [
      key,
      value.includes('${') ? '' : value,
    ]),
  );
}

export function npmAddress(settings: Map<string, string>, name: string): Address {
  const key = [`${name.split('/')[0]}:registry`, 'registry'].find((one) => settings.has(one));
  const base = key === undefined ? 'https://registry.npmjs.org/' : (settings.get(key) ?? '');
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

function pipUserFiles({ HOME, USERPROFILE, APPDATA, XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string[] {
  const within = (folder: string | undefined, file: string): string[] => (folder ? [join(folder, file)] : []);
  if (process.platform === 'win32') return [APPDATA, USERPROFILE].flatMap((folder) => within(folder, 'pip/pip.ini'));
  return [
    ...(process.platform === 'darwin' ? within(HOME, 'Library/Application Support/pip/pip.conf') : []),
    ...within(XDG_CONFIG_HOME || (HOME && join(HOME, '.config')), 'pip/pip.conf'),
    ...within(HOME, '.pip/pip.conf'),
  ];
}

/** The JSON API lies beside the simple index that pip and uv are told to use. */
export function pypiAddress(env: NodeJS.ProcessEnv, name: string): Address {
  const files = [env.PIP_CONFIG_FILE, ...pipUserFiles(env)];
  const configured = (): string | undefined =>
    files.flatMap((path) => settingsIn(readIfThere(path))).find(([key]) => /^index[-_]url$/.test(key))?.[1];
  const index =
    env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || env.PIP_INDEX_URL || configured() || 'https://pypi.org/simple';
  return addressOf(
    index.replace(/(?:\/\+?simple)?\/*$/, ''),
    `pypi/${encodeURIComponent(name)}/json`,
    'The Python package index',
  );
}
