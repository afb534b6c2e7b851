import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { programNamed } from './programs.ts';
import { BIN, CHECKOUT, type Project, WARM } from './project.ts';
import { serve } from './registry.ts';

export const QUEUE_SERVER = programNamed('valkey-server', 'redis-server');

export async function until(isTrue: () => unknown) {
  while (!(await isTrue())) await new Promise((resolve) => setTimeout(resolve, 25));
}

function watched(program: string, args: string[], options: object) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  const closed = once(child, 'close');
  const stop = async (signal: NodeJS.Signals = 'SIGKILL') => child.kill(signal) && (await closed);
  onTestFinished(() => stop());
  return { child, output, closed, stop };
}

/** Leaves this process free to answer. `state` stands for another machine. */
export function start(project: Project, args: string[], state = project.state) {
  // A build outside the checkout would not find the optional libraries.
  const env = { ...project.env, HARNESS_GC_STATE: state, NODE_PATH: join(CHECKOUT, 'node_modules') };
  const run = watched(process.execPath, [...WARM, BIN, ...args], { cwd: project.root, env });
  const json = async () => ({ exit: (await run.closed)[0], ...run.output, ...JSON.parse(run.output.stdout) });
  return { ...run, json };
}

export function checkFleet(project: Project, ...args: string[]) {
  return start(project, ['fleet', 'check', '--json', ...args]).json();
}

export function standings({ result }) {
  return result.repositories.map(
    ({ status, unchanged, findings }) => `${status} ${findings.length}${unchanged ? ' unchanged' : ''}`,
  );
}

/** Serves bare copies of repositories over HTTP, and lists them as an organisation of GitHub. */
export async function gitServer(project: Project, repositories: Record<string, Project>) {
  const folder = join(project.sandbox, 'server');
  const publish = (name: string) => {
    fs.rmSync(join(folder, `${name}.git`), { recursive: true, force: true });
    repositories[name].git('clone', '-q', '--bare', '.', join(folder, `${name}.git`));
  };
  for (const name of Object.keys(repositories)) publish(name);
  /** A request for a repository in `held` gets no answer until it has left the set. */
  const settings = {
    login: undefined as string | undefined,
    movedTo: '',
    held: new Set<string>(),
    archived: [] as string[],
  };

  const { url, requests, connections } = await serve(async (request, response) => {
    const { method, headers } = request;
    const { pathname, search, searchParams } = new URL(request.url ?? '', url);
    const input = await buffer(request);
    if (pathname.startsWith('/api/')) {
      const [names, page] = [Object.keys(repositories), Number(searchParams.get('page') ?? 1)];
      const link = page < names.length ? { link: `<${url}${pathname}?page=${page + 1}>; rel="next"` } : {};
      const isKnown = ['/api/v3/orgs/acme/repos', '/api/v3/users/solo/repos'].includes(pathname);
      const listed = [
        { clone_url: `${url}/${names[page - 1]}.git`, archived: settings.archived.includes(names[page - 1]) },
      ];
      response.writeHead(isKnown ? 200 : 404, { 'content-type': 'application/json', ...link });
      return void response.end(JSON.stringify(isKnown ? listed : { message: 'Not Found' }));
    }
    if (settings.movedTo) return void response.writeHead(302, { location: settings.movedTo + pathname + search }).end();
    if (settings.login && headers.authorization !== `Basic ${btoa(settings.login)}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    await until(() => request.socket.destroyed || !settings.held.has(pathname.split(/[/.]/)[1]));
    if (!fs.existsSync(join(folder, pathname.split('/')[1]))) return void response.writeHead(404).end();
    const env = {
      ...project.env,
      ...{ REQUEST_METHOD: method, PATH_INFO: pathname, QUERY_STRING: search.slice(1) },
      ...{ CONTENT_TYPE: headers['content-type'], HTTP_CONTENT_ENCODING: headers['content-encoding'] },
      ...{ GIT_PROJECT_ROOT: folder, GIT_HTTP_EXPORT_ALL: '1' },
    };
    const output = execFileSync('git', ['http-backend'], { env, input });
    const gap = output.indexOf('\r\n\r\n');
    const type = /content-type: (.*)/i.exec(output.toString('latin1', 0, gap))?.[1];
    response.writeHead(200, { 'content-type': type }).end(output.subarray(gap + 4));
  });
  const asked = (name: string) => requests.filter((request) => request.url?.startsWith(`/${name}.git/`)).length;
  return {
    url,
    requests,
    connections,
    settings,
    publish,
    asked,
    urls: Object.keys(repositories).map((name) => `${url}/${name}.git`),
  };
}

let portsUsed = 0;

/** The server cannot pick a port itself. These are below the ones that a system hands out, so none is lost in a restart. */
function nextPort() {
  return 20_000 + ((process.pid * 20 + portsUsed++) % 12_000);
}

/** With `isDurable` off, a restart loses every job. */
export async function queueServer(project: Project, { password = 'pw-of-the-queue', isDurable = false } = {}) {
  const folder = fs.mkdtempSync(join(project.sandbox, 'queue-'));
  const settings = {
    bind: '127.0.0.1',
    dir: folder,
    save: '',
    requirepass: password,
    appendonly: isDurable ? 'yes' : 'no',
    appendfsync: 'always',
  };
  let port = nextPort();
  /** Undefined if the port is taken. */
  const launch = async () => {
    const flags = Object.entries({ ...settings, port }).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const server = watched(QUEUE_SERVER, flags, {});
    const said = (text: string) => server.output.stdout.includes(text);
    await until(() => said('Ready to accept connections') || said('Address already in use'));
    return said('Ready to accept connections') ? server : undefined;
  };
  let server = await launch();
  for (; !server; server = await launch()) port = nextPort();
  return {
    url: `redis://:${password}@127.0.0.1:${port}`,
    password,
    async restart(meanwhile?: () => Promise<unknown>) {
      await server.stop();
      await meanwhile?.();
      server = await launch();
    },
    /** Every write that a durable server has had. */
    written: () => textUnder(folder),
  };
}

export function textUnder(folder: string) {
  const paths = fs.readdirSync(folder, { recursive: true }).map((path) => join(folder, String(path)));
  return paths.map((path) => (fs.statSync(path).isFile() ? fs.readFileSync(path, 'latin1') : '')).join('\n');
}
