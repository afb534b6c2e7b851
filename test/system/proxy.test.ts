import http from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { gitHub } from '../support/github.ts';
import { json, type Project, repository } from '../support/project.ts';
import { checkAsync, serve } from '../support/registry.ts';
import { FRESHNESS, rule, runAsync, withMovedFile } from '../support/rules.ts';

const HAS_PROXIES = 'setGlobalProxyFromEnv' in http;

/** A proxy on loopback that leads to one server only. Returns the addresses that it was asked for. */
async function behindProxy(project: Project, server: string) {
  const asked: string[] = [];
  const port = Number(new URL(server).port);
  const proxy = http.createServer(({ url = '', method, headers }, response) => {
    const { host, pathname, search } = new URL(url);
    asked.push(host);
    http.get({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
  });
  proxy.on('connect', ({ url = '' }, client) => {
    asked.push(url);
    const upstream = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, upstream]) socket.on('error', () => undefined);
    client.pipe(upstream).pipe(client);
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void proxy.close());
  project.env.HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return asked;
}

async function withRegistry() {
  const releases = json({ 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': {} } });
  const registry = await serve((_, response) => response.end(releases));
  const project = repository({ 'package.json': json({ dependencies: { left: '1.0.0' } }) });
  project.env.npm_config_registry = registry.url;
  const asked = await behindProxy(project, registry.url);
  const outcome = async () => (await checkAsync(project, '--only', 'lagging-dependency')).checks[0];
  return { project, registry, asked, outcome };
}

test.skipIf(!HAS_PROXIES)('a registry is reached through the proxy, unless NO_PROXY names it', async () => {
  const { project, registry, asked, outcome } = await withRegistry();
  expect([(await outcome()).status, asked]).toEqual(['passed', [new URL(registry.url).host]]);
  project.env.NO_PROXY = '127.0.0.1';
  expect([(await outcome()).status, asked.length, registry.requests.length]).toEqual(['passed', 1, 2]);
});

test.skipIf(!HAS_PROXIES)('GitHub is reached through the proxy', async () => {
  const project = withMovedFile([rule(FRESHNESS)]);
  const { url, requests } = await gitHub(project);
  const asked = await behindProxy(project, url);
  expect((await runAsync(project, '--issues')).result.issues).toHaveLength(1);
  expect([requests.length, asked]).toEqual([1, [new URL(url).host]]);
});

test.skipIf(HAS_PROXIES)('a Node that passes the proxy by is named when that fails', async () => {
  const { registry, outcome } = await withRegistry();
  registry.close();
  expect(await outcome()).toMatchObject({ status: 'failed', reason: expect.stringContaining('NODE_USE_ENV_PROXY') });
});
