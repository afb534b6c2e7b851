import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN, COMPILE_CACHE, type Files, json, type Project, repository, skill } from './project.ts';

let ids = 0;

/** They count up, so sessions are listed in the order of their making on every run. */
function nextId() {
  return `00000000-0000-4000-8000-${String(++ids).padStart(12, '0')}`;
}

export function writeHome(project: Project, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(project.home, path)), { recursive: true });
    fs.writeFileSync(join(project.home, path), text);
  }
}

/** The files of a skill that an agent wrote. */
export function learned(name: string, sidecar: object = {}, top = '.claude/skills') {
  return {
    [`${top}/${name}/SKILL.md`]: skill(name),
    [`${top}/${name}/.sidecar.json`]: JSON.stringify({ created_by: 'agent', ...sidecar }, null, 2),
  };
}

export function handWritten(name: string, top = '.claude/skills') {
  return { [`${top}/${name}/SKILL.md`]: skill(name) };
}

/** A repository in which these files are not committed. */
export function withSkills(...files: Files[]) {
  return repository({ 'README.md': 'Hello\n' }).write(Object.assign({}, ...files));
}

export function optIn(project: Project, ...unattended: string[]) {
  writeHome(project, { '.config/harness-gc.json': json({ version: 1, unattended }) });
}

/** Builds a session of Claude Code. */
export class Transcript {
  readonly records: object[] = [];
  readonly file: string;

  constructor(
    private readonly project: Project,
    private readonly cwd = project.root,
    id: string = nextId(),
  ) {
    this.file = join(project.home, '.claude/projects', cwd.replace(/\W/g, '-'), `${id}.jsonl`);
  }

  add(type: string, fields: object) {
    const uuid = nextId();
    this.records.push({ type, ...fields, uuid, cwd: this.cwd, timestamp: '2026-03-04T05:06:07.000Z' });
    return uuid;
  }

  say(content: unknown, more: object = {}) {
    return this.add('user', { message: { role: 'user', content }, ...more });
  }

  list(described: string[], nameOnly: string[] = [], isInitial = true) {
    const content = [...described.map((name) => `- ${name}: About ${name}`), ...nameOnly.map((name) => `- ${name}`)];
    const attachment = {
      type: 'skill_listing',
      content: content.join('\n'),
      names: [...described, ...nameOnly],
      isInitial,
    };
    this.add('attachment', { attachment });
    return this;
  }

  /** The listing follows the first request, as the host writes it. */
  requests(count: number, described?: string[], nameOnly: string[] = []) {
    for (let at = 0; at < count; at++) {
      this.say(`a private prompt, number ${at}`);
      if (at === 0 && described) this.list(described, nameOnly);
    }
    return this;
  }

  typed(name: string) {
    const parentUuid = this.say(`<command-message>${name}</command-message>\n<command-name>/${name}</command-name>`);
    const text = `Base directory for this skill: ${this.project.path(`.claude/skills/${name}`)}\n\nDo it.`;
    this.say([{ type: 'text', text }], { isMeta: true, parentUuid });
    return this;
  }

  tool(name: string, input: object, isError = false) {
    const id = `toolu_${nextId()}`;
    this.add('assistant', { message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] } });
    this.say([{ tool_use_id: id, type: 'tool_result', content: 'a private result', is_error: isError }]);
    return this;
  }

  save() {
    fs.mkdirSync(dirname(this.file), { recursive: true });
    fs.writeFileSync(this.file, this.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    return this;
  }
}

export function skillsOf(project: Project, ...args: string[]) {
  const { result, error } = project.json('skills', ...args);
  if (error) throw new Error(error.message);
  return Object.fromEntries(result.skills.map((one) => [one.name, one]));
}

export function statesOf(project: Project, ...args: string[]) {
  return Object.fromEntries(Object.values(skillsOf(project, ...args)).map(({ name, state }) => [name, state]));
}

function payloadFor(project: Project, more: object) {
  return JSON.stringify({
    session_id: nextId(),
    cwd: project.root,
    transcript_path: '/t.jsonl',
    source: 'startup',
    ...more,
  });
}

function answerIn(status: number | null, stdout: string, stderr: string) {
  const output = stdout ? JSON.parse(stdout) : {};
  const { additionalContext = '', reloadSkills } = output.hookSpecificOutput ?? {};
  return { status, stdout, stderr, context: additionalContext, message: output.systemMessage ?? '', reloadSkills };
}

const hurried = new WeakSet<Project>();

/** Holds the hooks that `work` starts to their real deadlines. */
export function withDeadlines<Result>(project: Project, work: () => Result) {
  hurried.add(project);
  try {
    return work();
  } finally {
    hurried.delete(project);
  }
}

/** The preloads are in the environment, so that they reach the worker. */
function hookEnv(project: Project) {
  const preloads = [COMPILE_CACHE, ...(hurried.has(project) ? [] : [join(import.meta.dirname, 'patient.cjs')])];
  const options = preloads.map((file) => `--require ${JSON.stringify(file)}`);
  return { ...project.env, NODE_OPTIONS: [...options, project.env.NODE_OPTIONS ?? ''].join(' ') };
}

export function hook(project: Project, event: string, payload: object | string | Uint8Array = {}, bin = BIN) {
  const input = typeof payload === 'string' || payload instanceof Uint8Array ? payload : payloadFor(project, payload);
  const options = { cwd: project.root, env: hookEnv(project), input, encoding: 'utf8', timeout: 60_000 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, 'hook', event], options);
  return answerIn(status, stdout, stderr);
}

/** Without a payload, stdin stays open. */
export function startHook(project: Project, event: string, payload?: object) {
  const env = { ...hookEnv(project), ...(!payload && { STDIN_STAYS_OPEN: '1' }) };
  const child = spawn(process.execPath, [BIN, 'hook', event], { cwd: project.root, env });
  if (payload) child.stdin.end(payloadFor(project, payload));
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  return new Promise<ReturnType<typeof answerIn>>((resolve) =>
    child.on('close', (status) => resolve(answerIn(status, stdout, ''))),
  );
}

/** A worker may outlive its hook. */
export async function workersDone(project: Project) {
  const isBusy = () =>
    spawnSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' }).stdout?.includes(`"cwd":"${project.root}`);
  while (isBusy()) await new Promise((resolve) => setTimeout(resolve, 100));
}
