import { join } from 'node:path';
import { uniqueBy } from '../../../core/collections.ts';
import { UserError } from '../../../core/errors.ts';
import type { PythonIndex, PythonIndexes, PythonSource } from '../../../core/network.ts';
import { type Address, addressOf, readIfThere, withVariables } from './addresses.ts';
import { joinIndexes, uvIndexes } from './python-indexes.ts';

const PYPI = { url: 'https://pypi.org/simple' };
/** A value goes on over indented lines. */
const PIP_SETTING = /^\ufeff?(extra[-_])?index[-_]url[ \t]*[=:](.*(?:\r?\n[ \t]+\S.*)*)/gm;

/** The JSON API lies beside the simple index that pip and uv are told to use. */
export interface PythonAddress {
  json: Address;
  simple: Address;
}

/** What the environment and the user's and the system's files tell pip and uv, the strongest first. */
export async function ownIndexes(env: NodeJS.ProcessEnv): Promise<PythonIndexes> {
  const fromEnv = {
    main: indexesIn(env.UV_DEFAULT_INDEX, env.UV_INDEX_URL, env.PIP_INDEX_URL),
    extra: indexesIn(env.UV_INDEX, env.UV_EXTRA_INDEX_URL, env.PIP_EXTRA_INDEX_URL),
  };
  const { uv, pip } = settingsFiles(env);
  const fromPip = pip
    .flatMap((path) => [...readIfThere(path).matchAll(PIP_SETTING)])
    .map(([, isExtra, urls]) => ({ main: isExtra ? [] : indexesIn(urls), extra: isExtra ? indexesIn(urls) : [] }));
  return joinIndexes([fromEnv, ...(await Promise.all(uv.map(readUvToml))), ...fromPip]);
}

/** In the order of asking. PyPI comes last, and only if nothing takes its place. */
export function pythonAddresses(
  { env, isTrusted }: { env: NodeJS.ProcessEnv; isTrusted: boolean },
  own: PythonIndexes,
  source: PythonSource,
  name: string,
): PythonAddress[] {
  // A stranger's index must be sent neither a variable nor the login that the user keeps under its name.
  const ofProject = (indexes: PythonIndex[]): PythonIndex[] =>
    indexes.map((index) => {
      if (isTrusted) return { ...index, url: withVariables(index.url, env) };
      if (!index.url.includes('${')) return { url: index.url };
      throw notAsked("the address of the project's index has a variable, which is read only with --trust");
    });
  const isOwn = ({ url }: PythonIndex): boolean => !/^https:\/\/pypi\.(?:python\.)?org\//.test(url);
  const indexes =
    'only' in source
      ? ofProject(source.only)
      : [
          ...[...ofProject(source.extra), ...own.extra].filter(isOwn),
          [...ofProject(source.main), ...own.main].find(isOwn) ?? PYPI,
        ];
  return uniqueBy(indexes, ({ url }) => url).map((index) => addressesOf(env, index, encodeURIComponent(name)));
}

export function notAsked(why: string): UserError {
  return new UserError(why, { code: 'registry-not-asked', hint: 'Add it to "ignore" in harness-gc.json.' });
}

function addressesOf(env: NodeJS.ProcessEnv, { url, name = '' }: PythonIndex, inUrl: string): PythonAddress {
  if (!/^https?:/i.test(url) && /^(?:file:|[./]|[A-Za-z]:\\)/.test(url)) throw notAsked('an index is a folder');
  const [user = '', password = ''] = ['USERNAME', 'PASSWORD'].map(
    (field) => env[`UV_INDEX_${name.toUpperCase().replace(/\W/g, '_')}_${field}`],
  );
  const login = user || password ? `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` : undefined;
  const at = (base: string, inner: string): Address => {
    const address = addressOf(base, inner, 'The Python package index');
    return { ...address, authorization: address.authorization ?? login };
  };
  return { json: at(url.replace(/(?:\/\+?simple)?\/*$/, ''), `pypi/${inUrl}/json`), simple: at(url, `${inUrl}/`) };
}

/** Words of the form `URL` or `NAME=URL`. */
function indexesIn(...texts: (string | undefined)[]): PythonIndex[] {
  return texts
    .flatMap((text) => text?.match(/[^\s"']+/g) ?? [])
    .map((word) => {
      const [, name, url = word] = /^([\w.-]+)=(.*)/.exec(word) ?? [];
      return { url, name };
    });
}

function settingsFiles(env: NodeJS.ProcessEnv): { uv: string[]; pip: string[] } {
  const { HOME, USERPROFILE, APPDATA, PROGRAMDATA, XDG_CONFIG_HOME, XDG_CONFIG_DIRS, VIRTUAL_ENV } = env;
  const within = (folders: (string | undefined)[], file: string): string[] =>
    folders.flatMap((folder) => (folder ? join(folder, file) : []));
  const isWindows = process.platform === 'win32';
  const users = isWindows ? [APPDATA, USERPROFILE] : [XDG_CONFIG_HOME || (HOME && join(HOME, '.config'))];
  const systems = isWindows ? [PROGRAMDATA] : (XDG_CONFIG_DIRS || '/etc/xdg').split(':');
  const apple = process.platform === 'darwin' ? within([HOME, '/'], 'Library/Application Support') : [];
  const pipName = isWindows ? 'pip.ini' : 'pip.conf';
  const etc = isWindows ? [] : ['/etc'];
  return {
    uv: env.UV_CONFIG_FILE ? [env.UV_CONFIG_FILE] : within([...users, ...systems, ...etc], 'uv/uv.toml'),
    // As for pip, the null device switches all files off.
    pip: ['/dev/null', 'nul'].includes(env.PIP_CONFIG_FILE ?? '')
      ? []
      : [
          ...(env.PIP_CONFIG_FILE ? [env.PIP_CONFIG_FILE] : []),
          ...within([VIRTUAL_ENV], pipName),
          ...within([...apple, ...users], `pip/${pipName}`),
          ...within([HOME], `.pip/${pipName}`),
          ...within(systems, `pip/${pipName}`),
          ...within(etc, pipName),
        ],
  };
}

async function readUvToml(path: string): Promise<PythonIndexes> {
  const text = readIfThere(path);
  if (text === '') return uvIndexes({});
  const { parse, TomlError } = await import('smol-toml');
  try {
    return uvIndexes(parse(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UserError(`${path}:${error.line} is not valid TOML, so no index was asked.`, {
      code: 'invalid-registry',
      hint: 'Mend the file at that line.',
    });
  }
}
