// A GitHub that keeps its state, for the operations that we use. Parameters, defaults, limits and statuses follow
// GitHub's OpenAPI description of its REST API.

import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Project } from './project.ts';
import { serve } from './registry.ts';

export const TOKEN = 'token-of-the-test';
const REPOSITORY = 'acme/shop';

/** Answers in place of the server. `act` does what the request asks for, and gives its answer. */
type Fault = (act: () => Reply) => Reply | 'hang-up' | 'break-off';
type Reply = [status: number, body: unknown, headers?: Record<string, string>];

/** Its API is where GitHub Enterprise has it, and it serves the project's `origin` too. */
export async function gitHub(project: Project) {
  const issues = [];
  const writes: string[] = [];
  const faults: { request: RegExp; fault: Fault }[] = [];
  const settings = { mayPush: true, mayOpenPulls: true, searches: (indexed: object[]) => indexed };
  const bare = join(project.sandbox, 'server', `${REPOSITORY}.git`);
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', bare, ...args], { env: project.env, encoding: 'utf8', stdio: 'pipe' }).trim();

  function add(fields: object) {
    const number = issues.length + 1;
    const user = { login: 'runner', type: 'User' };
    const html_url = `${url}/${REPOSITORY}/${'head' in fields ? 'pull' : 'issues'}/${number}`;
    issues.push({
      number,
      html_url,
      title: '',
      body: null,
      state: 'open',
      state_reason: null,
      labels: [],
      user,
      author_association: 'NONE',
      ...fields,
    });
    return issues.at(-1);
  }

  function page(items: object[], { searchParams, href }: URL): Reply {
    const state = searchParams.get('state') ?? 'open';
    const [label, creator] = [searchParams.get('labels'), searchParams.get('creator')];
    const listed = items
      .filter((item) => state === 'all' || item.state === state)
      .filter(({ labels }) => label === null || labels.some(({ name }) => name === label))
      .filter(({ user }) => creator === null || user.login === creator);
    const ordered = searchParams.get('direction') === 'asc' ? listed : listed.toReversed();
    const [size, at] = [
      Math.min(Number(searchParams.get('per_page') ?? 30), 100),
      Number(searchParams.get('page') ?? 1),
    ];
    const next = new URL(href);
    next.searchParams.set('page', String(at + 1));
    return [
      200,
      ordered.slice((at - 1) * size, at * size),
      at * size < ordered.length ? { link: `<${next}>; rel="next"` } : {},
    ];
  }

  /** As on Enterprise Server, it does not see comments. */
  function search({ searchParams }: URL): Reply {
    const [, phrase] =
      new RegExp(`^repo:${REPOSITORY} is:issue in:body "(.+)"$`).exec(searchParams.get('q') ?? '') ?? [];
    if (!phrase) return [422, { message: 'Validation Failed' }];
    const shows = ({ body, pull_request }) => !pull_request && body?.replace(/<!--.*?-->/gs, '').includes(phrase);
    const hits = settings.searches(issues.filter(shows));
    const [size, at] = ['per_page', 'page'].map((name) => Number(searchParams.get(name)));
    const items = hits.slice((at - 1) * size, at * size);
    return [200, { total_count: hits.length, incomplete_results: false, items }];
  }

  const withTip = (pull) => {
    if (pull.state === 'open') pull.head.sha = git('rev-parse', pull.head.ref);
    return pull;
  };

  function answer(method: string, address: URL, body): Reply {
    if (address.pathname === '/api/v3/user') return [200, { login: 'runner', type: 'User' }];
    if (address.pathname === '/api/v3/search/issues') return search(address);
    const [, kind, number] =
      new RegExp(`^/api/v3/repos/${REPOSITORY}/(issues|pulls)(?:/(\\d+))?$`).exec(address.pathname) ?? [];
    const item = issues[Number(number) - 1];
    if (!kind || (number && !item)) return [404, { message: 'Not Found' }];
    const pulls = issues.filter(({ pull_request }) => pull_request).map(withTip);
    if (method === 'GET' && kind === 'issues') return number ? [200, item] : page(issues, address);
    if (method === 'GET')
      return page(
        pulls.filter(({ head }) => `acme:${head.ref}` === address.searchParams.get('head')),
        address,
      );

    if (body.title?.length > 256 || body.body?.length > 65_536 || (method === 'POST' && !body.title))
      return [422, { message: 'Validation Failed' }];
    writes.push(`${method} ${kind}${number ? `/${number}` : ''}`);
    if (method === 'PATCH') {
      const reason = body.state && body.state !== item.state ? body.state_reason : item.state_reason;
      return [200, Object.assign(item, body, { state_reason: reason })];
    }
    if (kind === 'issues')
      return [201, add({ ...body, labels: settings.mayPush ? body.labels.map((name) => ({ name })) : [] })];
    if (!settings.mayOpenPulls)
      return [403, { message: 'GitHub Actions is not permitted to create or approve pull requests.' }];
    if (pulls.some(({ state, head }) => state === 'open' && head.ref === body.head))
      return [422, { message: 'Validation Failed' }];
    return [201, withTip(add({ ...body, head: { ref: body.head }, merged_at: null, pull_request: {} }))];
  }

  const { url, requests } = await serve(async (request, response) => {
    const { method = 'GET', headers } = request;
    const address = new URL(request.url ?? '', url);
    const input = await buffer(request);
    if (address.pathname.includes('.git/')) {
      if (headers.authorization !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`)
        return void response.writeHead(401).end();
      const cgi = {
        REQUEST_METHOD: method,
        PATH_INFO: address.pathname,
        QUERY_STRING: address.search.slice(1),
        CONTENT_TYPE: headers['content-type'],
        HTTP_CONTENT_ENCODING: headers['content-encoding'],
      };
      const env = {
        ...project.env,
        ...cgi,
        GIT_PROJECT_ROOT: join(project.sandbox, 'server'),
        GIT_HTTP_EXPORT_ALL: '1',
        REMOTE_USER: 'runner',
      };
      const { stdout } = spawnSync('git', ['http-backend'], { env, input });
      const gap = stdout.indexOf('\r\n\r\n');
      return void response
        .writeHead(200, { 'content-type': /content-type: (.*)/i.exec(stdout.toString('latin1', 0, gap))?.[1] })
        .end(stdout.subarray(gap + 4));
    }
    const isKnown = [`token ${TOKEN}`, `Bearer ${TOKEN}`].includes(headers.authorization ?? '');
    const act = (): Reply =>
      isKnown
        ? answer(method, address, input.length > 0 ? JSON.parse(input.toString()) : {})
        : [401, { message: 'Bad credentials' }];
    const at = faults.findIndex((one) => one.request.test(`${method} ${request.url}`));
    const reply = at === -1 ? act() : faults.splice(at, 1)[0].fault(act);
    if (reply === 'hang-up') return void response.destroy();
    if (reply === 'break-off')
      return void response
        .writeHead(200, { 'content-type': 'application/json', 'content-length': 99 })
        .write('[{', () => response.destroy());
    response.writeHead(reply[0], { 'content-type': 'application/json', ...reply[2] }).end(JSON.stringify(reply[1]));
  });

  project.git('clone', '-q', '--bare', '.', bare);
  project.git('remote', 'add', 'origin', `${url}/${REPOSITORY}.git`);
  Object.assign(project.env, { GITHUB_SERVER_URL: url, GITHUB_API_URL: `${url}/api/v3`, GITHUB_TOKEN: TOKEN });
  return {
    ...{ url, requests, issues, writes, settings, add, git, bare },
    /** The next request that matches meets this fault. */
    fail: (request: RegExp, fault: Fault) => void faults.push({ request, fault }),
  };
}
