import { UserError } from '../../../core/errors.ts';
import { lazy, memoByName } from '../../../core/memo.ts';
import type { Network, NetworkOptions, Releases } from '../../../core/network.ts';
import type { ProgramOutput } from '../../../core/tools.ts';
import { below, findProgram, foldersOnPath } from '../../../system/machine.ts';
import { runProgram } from '../../../system/programs/run.ts';
import { inScratchFolder, putFile } from '../../../system/programs/scratch.ts';
import { type Address, npmAddress, npmLogin, npmRegistry, npmSettings } from './addresses.ts';
import { failure, RegistryClient } from './client.ts';
import { notAsked, ownIndexes, pythonAddresses } from './python-addresses.ts';
import { npmReleases, pypiReleases } from './releases.ts';

/** A scanner makes many requests. */
const WAITS_PER_SCAN = 10;

export function theNetwork({ root, env, seconds, isTrusted, onNotice }: NetworkOptions): Network {
  const client = new RegistryClient(seconds);
  // Under `npm run`, the repository's own programs are on PATH.
  const folders = foldersOnPath(env).filter((folder) => below(root, folder) === undefined);
  const [npm, osvScanner] = ['npm', 'osv-scanner'].map((name) => findProgram(name, folders, env));
  const npmSettingsWith = memoByName((npmrc) => npmSettings({ env, isTrusted, npm }, npmrc));
  const indexes = lazy(() => ownIndexes(env));
  const told = new Set<string>();
  const announce = (host: string, what: string): void => {
    const text = `Sending ${host} the ${what} of dependencies.`;
    if (!told.has(text)) onNotice?.(text);
    told.add(text);
  };
  const pagesAt = (address: Address): Promise<unknown[]> => {
    announce(address.url.host, 'names');
    return client.pagesAt(address);
  };
  const releasesAt = async (address: Address, name: string, read: typeof npmReleases): Promise<Releases> => {
    const releases = read(await pagesAt(address));
    if (!releases) throw failure(address.url, `did not list the releases of ${name}`);
    return releases;
  };
  const scan = (
    program: string,
    files: Map<string, Uint8Array>,
    args: string[],
    more: NodeJS.ProcessEnv = {},
  ): Promise<ProgramOutput> => {
    return inScratchFolder(async (cwd) => {
      for (const [path, bytes] of files) putFile(cwd, path, bytes);
      const { status, stdout, stderr } = await runProgram(program, args, {
        cwd,
        env: { ...env, ...more },
        seconds: Math.max(seconds * WAITS_PER_SCAN, 60),
      });
      const inProject = (text: string): string =>
        text.replaceAll(`${JSON.stringify(cwd).slice(1, -1)}${process.platform === 'win32' ? '\\\\' : '/'}`, '');
      return { status, stdout: inProject(stdout), stderr: inProject(stderr) };
    });
  };
  const offline = env.OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY ? ['--offline'] : [];
  return {
    npmRegistries: (npmrc) => (name) => npmRegistry(npmSettingsWith(npmrc), name).base,
    ownPythonIndexes: indexes,
    isOsvOnline: osvScanner !== undefined && offline.length === 0,
    npmReleasesOf: async (name, npmrc) => releasesAt(npmAddress(npmSettingsWith(npmrc), name), name, npmReleases),
    async pythonReleasesOf(name, source) {
      const addresses = pythonAddresses({ env, isTrusted }, await indexes(), source, name);
      for (const { json, simple } of addresses.slice(0, -1)) {
        const found = await releasesAt(json, name, pypiReleases).catch(asUserError);
        if (!(found instanceof UserError)) return found;
        // An index without the JSON API may still have the package, whose name must then go no further.
        const page = isUnknown(found) ? await pagesAt(simple).catch(asUserError) : found;
        if (!isUnknown(page))
          throw notAsked(
            isUnknown(found)
              ? `${json.url.origin} may have it, and offers no JSON API`
              : found.message.replace(/^The/, 'the').replace(/\.$/, ''),
          );
      }
      const last = addresses.at(-1);
      if (!last) throw notAsked('the project takes it from no index');
      return releasesAt(last.json, name, pypiReleases);
    },
    async osvScan(files, lockFiles) {
      if (osvScanner === undefined) return undefined;
      // Resolving and call analysis would run the project's build.
      const passive = ['--no-resolve', '--no-call-analysis=go', '--no-call-analysis=rust'];
      if (offline.length === 0) announce('api.osv.dev', 'names and versions');
      return scan(osvScanner, files, [
        'scan',
        'source',
        '--format=json',
        ...passive,
        ...offline,
        ...lockFiles.map(({ path, readAs }) => `--lockfile=${readAs}:./${path}`),
      ]);
    },
    async npmAudit(files, npmrc) {
      if (npm === undefined) return undefined;
      const address = npmAddress(npmSettingsWith(npmrc), '');
      const { url } = address;
      announce(url.host, 'names and versions');
      // When it is set to be offline, npm reports a clean audit.
      const args = [
        'audit',
        '--json',
        '--package-lock-only',
        '--ignore-scripts',
        // Under NODE_ENV=production or the setting `omit`, it would leave these out in silence.
        ...['dev', 'optional', 'peer'].map((kind) => `--include=${kind}`),
        '--offline=false',
        '--update-notifier=false',
        '--fetch-retries=0',
        `--fetch-timeout=${Math.ceil(seconds * 1000)}`,
      ];
      return scan(npm, new Map([...files, ['.npmrc', Buffer.from(npmLogin(address))]]), args, {
        npm_config_registry: url.href,
        NPM_CONFIG_REGISTRY: url.href,
        npm_config_local_prefix: undefined,
      });
    },
  };
}

function asUserError(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

function isUnknown(answer: unknown): boolean {
  return answer instanceof UserError && answer.code === 'unknown-package';
}
