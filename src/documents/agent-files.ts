import type { CheckContext } from '../core/check.ts';
import { compareText, unique } from '../core/collections.ts';
import { childOf, HOME, isInside, parentOf } from '../core/paths.ts';
import { locate } from '../core/snapshot/locate.ts';
import {
  type AgentFile,
  classify,
  classifyInPlugin,
  MAY_BE_AGENT_FILE,
  PERSONAL_FILES,
} from '../formats/hosts/agent-files.ts';
import { filesNamedBy, INSTRUCTION_SETTINGS } from '../formats/hosts/configured-files.ts';
import { kindOfUserFile } from '../formats/hosts/user-files.ts';
import { hostLinks } from './host-links.ts';
import { Reader } from './reader.ts';
import { unlistedOf } from './unlisted.ts';

export interface FoundAgentFile extends AgentFile {
  /** Where a host finds it. */
  name: string;
  /** The real file, behind any link. */
  path: string;
  /** Git ignores it, so it is one person's or was generated. */
  isIgnored?: boolean;
}

/** Folders that all link to each other would multiply their names without end, so past this many links each gets one more. */
const MOST_LINKS = 4;

/** Every instruction file, rule, skill, command and subagent of the project, once for each of its names. */
export async function findAgentFiles(context: CheckContext, reader: Reader): Promise<FoundAgentFile[]> {
  const { snapshot, userFiles, ignored, scope } = context;
  const found = new Map<string, FoundAgentFile>();
  const add = (name: string, file: Omit<FoundAgentFile, 'name' | 'path'> | undefined): void => {
    const real = file && !found.has(name) ? locate(snapshot, name) : undefined;
    if (file && real?.kind === 'file') found.set(name, { ...file, name, path: real.path });
  };

  const distant = new Set<string>();
  /** `entered` holds the linked folders on the way here, so that a loop ends. */
  function visit(name: string, path: string, entered: string[]): void {
    const target = snapshot.entry(path)?.kind === 'link' ? locate(snapshot, path) : undefined;
    if (target?.kind !== 'folder') add(name, classify(name));
    else if (!isInside(path, target.path) && !entered.includes(target.path)) {
      if (entered.length >= MOST_LINKS) {
        if (distant.has(target.path)) return;
        distant.add(target.path);
      }
      for (const inner of snapshot.paths.filesUnder(target.path)) {
        visit(name + inner.slice(target.path.length), inner, [...entered, target.path]);
      }
    }
  }
  for (const path of unique([...hostLinks(snapshot, snapshot.paths), ...snapshot.paths.matching(MAY_BE_AGENT_FILE)]))
    visit(path, path, []);

  for (const home of unique(['', ...[...found.values()].map(({ home }) => home)])) {
    for (const name of PERSONAL_FILES) add(childOf(home, name), { kind: 'instructions', home });
  }
  for (const name of ignored.areChecked ? unlistedOf(context).ignored : []) {
    const file = classify(name);
    const isNamed = scope.paths.some((path) => path !== '' && isInside(name, path));
    // Skills, commands and subagents that git ignores are mostly installed from elsewhere.
    if (file && (isNamed || file.kind === 'instructions' || file.kind === 'rule'))
      add(name, { ...file, isIgnored: true });
  }
  for (const manifest of snapshot.paths.endingWith('.claude-plugin/plugin.json')) {
    const root = parentOf(parentOf(manifest));
    const shipped = ['commands', 'agents'].flatMap((folder) => snapshot.paths.filesUnder(childOf(root, folder)));
    for (const path of shipped) add(path, classifyInPlugin(path, root));
  }
  for (const setting of INSTRUCTION_SETTINGS) {
    // Settings that cannot be parsed give their host no files either. That is a finding of `ignored-setting`.
    const settings = (await reader.text(setting.file)) && (await new Reader(context).data(setting.file));
    for (const path of await filesNamedBy(setting, settings, snapshot.paths)) {
      add(path, { kind: 'instructions', home: parentOf(path) });
    }
  }
  for (const name of userFiles.files) {
    const kind = kindOfUserFile(name) ?? classify(name)?.kind;
    add(name, kind && { kind, home: HOME });
  }
  return [...found.values()].sort((a, b) => compareText(a.name, b.name));
}
