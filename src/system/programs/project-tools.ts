import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { sha256 } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import { childOf, foldersUpFrom } from '../../core/paths.ts';
import { locate } from '../../core/snapshot/locate.ts';
import type { Snapshot } from '../../core/snapshot/snapshot.ts';
import {
  commandOf,
  OWN_PROGRAMS,
  type ProgramOutput,
  type ProjectTool,
  type Tools,
  type Trust,
} from '../../core/tools.ts';
import { below, findProgram, foldersOnPath } from '../machine.ts';
import type { Approvals } from './approvals.ts';
import { ProjectCopy } from './project-copy.ts';
import { runProgram } from './run.ts';
import { envInCopy, inScratchFolder, withoutFolder } from './scratch.ts';

/** No formatter or linter has use for a larger file. */
const MOST_COPIED_BYTES = 16 * 1024 * 1024;
/** Formatters obey these even when git ignores them. */
const LOCAL_SETTINGS = ['.editorconfig', '.prettierignore', 'rustfmt.toml', '.rustfmt.toml'];

interface Setting {
  root: string;
  /** Undefined when a commit or the index is checked. */
  onDisk: Snapshot | undefined;
  env: NodeJS.ProcessEnv;
  approvals: Approvals;
  /** `--trust`. */
  trustsAll: boolean;
  /** Nothing may run, whatever was approved. */
  isConfined?: boolean;
}

export class ProjectTools implements Tools {
  private readonly setting: Setting;

  constructor(setting: Setting) {
    this.setting = setting;
  }

  isOnDisk(snapshot: Snapshot): boolean {
    return snapshot === this.setting.onDisk;
  }

  async trustIn(snapshot: Snapshot, tool: ProjectTool): Promise<Trust> {
    if (tool.line === undefined && this.programOf(tool) === undefined) return 'not-installed';
    if (this.setting.isConfined) return 'confined';
    if (this.setting.trustsAll) return 'trusted';
    const approved = this.setting.approvals.read().get(commandOf(tool, tool.reads));
    return approved === undefined
      ? 'untrusted'
      : approved === (await this.digestOf(snapshot, tool))
        ? 'trusted'
        : 'changed';
  }

  async digestOf(snapshot: Snapshot, tool: ProjectTool): Promise<string> {
    const scripts = tool.scripts.map(async (path) => {
      const found = locate(snapshot, path);
      return [
        path,
        found?.kind === 'file' ? sha256(await snapshot.read(found.path, Number.POSITIVE_INFINITY)) : found?.kind,
      ];
    });
    // A repository can bring its own program along.
    const program = tool.line === undefined ? this.programOf(tool) : undefined;
    const own =
      program !== undefined && below(this.setting.root, program) !== undefined
        ? sha256(fs.readFileSync(program))
        : 'on PATH';
    return sha256(JSON.stringify([tool.reads, tool.writes, tool.settings, own, await Promise.all(scripts)]));
  }

  async read(snapshot: Snapshot, tool: ProjectTool): Promise<ProgramOutput> {
    const start = await this.starterOf(snapshot, tool, tool.reads);
    // Its configuration is code, and it keeps caches, so even a tool that only reports gets a copy.
    return inScratchFolder(async (copy) => {
      const files = await this.copyFor(copy, snapshot, tool);
      if (this.isOnDisk(snapshot)) files.addUnlisted(this.setting.root, snapshot);
      const { status, stdout, stderr } = await start(copy);
      return { status, stdout: withoutFolder(stdout, copy), stderr: withoutFolder(stderr, copy) };
    });
  }

  async write(snapshot: Snapshot, tool: ProjectTool): Promise<ProgramOutput & { changed: Map<string, Uint8Array> }> {
    const start = await this.starterOf(snapshot, tool, tool.writes ?? tool.reads);
    return inScratchFolder(async (copy) => {
      const files = await this.copyFor(copy, snapshot, tool);
      const output = await start(copy);
      const changed = new Map(
        files
          .changes()
          .flatMap(({ path, before, after }) =>
            before && after?.kind === 'file' && after.hash !== before.hash ? [[path, after.bytes] as const] : [],
          ),
      );
      return { ...output, stderr: withoutFolder(output.stderr, copy), changed };
    });
  }

  private async starterOf(
    snapshot: Snapshot,
    tool: ProjectTool,
    args: string[],
  ): Promise<(copy: string) => Promise<ProgramOutput>> {
    const program = this.programOf(tool);
    if (program === undefined || (await this.trustIn(snapshot, tool)) !== 'trusted')
      throw new UserError(`${commandOf(tool, args)} is not trusted.`, {
        code: 'untrusted',
        hint: 'Run `harness-gc trust`.',
      });
    const { root, env } = this.setting;
    const PATH = [...foldersOnPath(env), dirname(process.execPath)].join(delimiter);
    return (folder) => {
      const cwd = join(folder, tool.folder);
      return runProgram(program, args, { cwd, env: { ...envInCopy(env, { root, folder }), PATH, PWD: cwd } });
    };
  }

  private programOf({ program, folder }: ProjectTool): string | undefined {
    const { root, env } = this.setting;
    const own = foldersUpFrom(folder).flatMap((one) => OWN_PROGRAMS.map((inner) => join(root, one, inner)));
    return findProgram(program, [...own, ...foldersOnPath(env)], env);
  }

  private copyFor(folder: string, snapshot: Snapshot, tool: ProjectTool): Promise<ProjectCopy> {
    const settings = foldersUpFrom(tool.folder).flatMap((one) => LOCAL_SETTINGS.map((name) => childOf(one, name)));
    return ProjectCopy.make(folder, snapshot, {
      also: [...tool.scripts, ...settings],
      packages: { root: this.setting.root, by: 'link' },
      mostBytes: MOST_COPIED_BYTES,
    });
  }
}
