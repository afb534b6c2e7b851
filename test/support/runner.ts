// A stand-in for GitHub's runner, which carries out the steps of `action.yml`.

import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { gitHub, TOKEN } from './github.ts';
import { BIN, CHECKOUT, type Project } from './project.ts';

const ENTRY = join(dirname(BIN), process.env.HARNESS_GC_DIST ? 'action.js' : 'action.cjs');

/** An Action that is built, and runs the build under test. */
function builtAction(project: Project) {
  project.write({
    '../action/action.yml': fs.readFileSync(join(CHECKOUT, 'action.yml')),
    '../action/dist/launch.cjs': '',
    '../action/bin/action.cjs': `require(${JSON.stringify(ENTRY)});`,
  });
  return join(project.sandbox, 'action');
}

/** As on GitHub, a job reads the caches of its own ref and then those of the default branch, and writes only its own. */
class Caches {
  readonly saved: { ref: string; key: string; folder: string }[] = [];

  constructor(private readonly folder: string) {}

  restore(ref: string, { path, key, 'restore-keys': prefixes }: Record<string, string>) {
    const [hit] = [ref, 'main'].flatMap((scope) =>
      [key, ...prefixes.trim().split('\n')].flatMap(
        (prefix) => this.saved.findLast((one) => one.ref === scope && one.key.startsWith(prefix)) ?? [],
      ),
    );
    if (hit) fs.cpSync(hit.folder, path, { recursive: true });
    return { 'cache-hit': String(hit?.key === key), 'cache-primary-key': key };
  }

  save(ref: string, { path, key }: Record<string, string>) {
    const folder = join(this.folder, String(this.saved.length));
    fs.cpSync(path, folder, { recursive: true });
    this.saved.push({ ref, key, folder });
    return {};
  }
}

/** Each job starts with an empty temporary folder, and leaves HEAD where it was. `project.env` has the event. */
export async function onRunner(project: Project, action = builtAction(project)) {
  const server = await gitHub(project);
  const manifest = parse(fs.readFileSync(join(action, 'action.yml'), 'utf8'));
  const [summary, output, event, temp] = ['summary', 'output', 'event.json', 'temp'].map((name) =>
    join(project.sandbox, name),
  );
  fs.writeFileSync(event, JSON.stringify({ repository: { default_branch: 'main' } }));
  delete project.env.GITHUB_TOKEN;
  Object.assign(project.env, {
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION_PATH: action,
    GITHUB_WORKSPACE: project.root,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_REF_NAME: 'main',
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_OUTPUT: output,
    GITHUB_EVENT_PATH: event,
  });
  const caches = new Caches(join(project.sandbox, 'caches'));
  let runs = 0;

  function shell(script: string, env: Record<string, string>) {
    fs.writeFileSync(output, '');
    return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd: project.root, env: { ...project.env, ...env } };
      execFile('bash', ['-eo', 'pipefail', '-c', script], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  async function job(inputs: Record<string, string> = {}) {
    const head = project.git('rev-parse', 'HEAD');
    const values: Record<string, string> = {
      'runner.temp': temp,
      'runner.os': 'Linux',
      'github.token': TOKEN,
      'github.job': 'job',
      'github.sha': project.env.GITHUB_SHA ?? head,
      'github.run_id': String(++runs),
      'github.run_attempt': '1',
    };
    const expand = (text = '') => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => values[name]);
    const expandAll = (fields = {}) =>
      Object.fromEntries(Object.entries<string>(fields).map(([name, text]) => [name, expand(text)]));
    const holds = (term: string) => {
      const [, name, operator, text] = /(\S+) ([=!])= '(.*)'/.exec(term) ?? [];
      return term.includes('!cancelled()') || (values[name] === text) === (operator === '=');
    };
    for (const [name, input] of Object.entries<{ default?: string }>(manifest.inputs))
      values[`inputs.${name}`] = inputs[name] ?? expand(input.default);
    fs.rmSync(temp, { recursive: true, force: true });
    fs.writeFileSync(summary, '');

    let result = { status: 0 as unknown, stdout: '', stderr: '' };
    for (const { id, if: condition, uses, run, env, with: given } of manifest.runs.steps) {
      if (result.status !== 0 && !condition?.includes('!cancelled()')) continue;
      if (condition && !condition.split('&&').every(holds)) continue;
      if (run) result = await shell(run, expandAll(env));
      const outputs = run
        ? Object.fromEntries(
            [...fs.readFileSync(output, 'utf8').matchAll(/^(.*?)=(.*)/gm)].map((pair) => pair.slice(1)),
          )
        : caches[/^actions\/cache\/(\w+)@/.exec(uses)?.[1]](project.env.GITHUB_REF_NAME, expandAll(given));
      for (const [name, value] of Object.entries<string>(outputs)) values[`steps.${id}.outputs.${name}`] = value;
    }
    project.git('reset', '-q', '--hard', head);
    const outputs = Object.entries<{ value: string }>(manifest.outputs).map(([name, { value }]) => [
      name,
      values[value.slice(4, -3)],
    ]);
    return { ...result, summary: fs.readFileSync(summary, 'utf8'), outputs: Object.fromEntries(outputs) };
  }
  return { project, server, job, caches: caches.saved };
}
