import type { CheckContext, Problem } from '../../../core/check.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import { HOME, isInside, nameOf } from '../../../core/paths.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { TextFile } from '../../../core/text/text-file.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { Reader } from '../../../documents/reader.ts';
import { classify, PERSONAL_FILES } from '../../../formats/hosts/agent-files.ts';
import { HOSTS, type HostId } from '../../../formats/hosts/hosts.ts';
import { isGenerated, isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { type Markdown, parseMarkdown } from '../../../formats/markdown/markdown.ts';
import type { Git } from '../../../system/git/git.ts';
import { type Withheld, withheldAmong } from '../../../system/git/withheld.ts';
import { startsOf } from '../../loading/index.ts';

/** A file of the project that loads at every start. */
export interface Source {
  markdown: Markdown;
  hosts: HostId[];
  /** Why nothing may be moved out of it. */
  lock: string | undefined;
  /** It is a page for people too, which an agent's file imports or links to. */
  isForPeople: boolean;
}

/** These write the hosts' files from their own folder, and leave no notice in them. */
const GENERATORS = { '.ruler': 'Ruler', '.rulesync/rules': 'Rulesync' };
const PRIVATE = 'git ignores this file, and a page would show its text to git';
const FOR_PEOPLE = /^(?:README|CONTRIBUTING|DEVELOPMENT|DEVELOPING|HACKING|ARCHITECTURE)\b/i;

export async function sourcesOf(
  context: CheckContext,
  git: Git,
): Promise<{ sources: Source[]; problems: Problem[]; notes: string[] }> {
  const { snapshot } = context;
  const starts = await startsOf(context);
  const loads = starts.flatMap(({ host, files }) => files.map((path) => ({ path, host: host.id })));
  const names = unique(Object.values(HOSTS).flatMap(({ startFiles }) => startFiles.flat()));
  const linked = names.map((name) => locate(snapshot, name)?.path);
  const withheld = await withheldAmong(
    git,
    unique(loads.map(({ path }) => path)).filter((path) => !isInside(path, HOME)),
  );
  const reader = new Reader(context);
  const sources: Source[] = [];
  for (const [path, some] of groupBy(loads, ({ path }) => path)) {
    const isText = !isInside(path, HOME) && (isMarkdown(path) || classify(path) || linked.includes(path));
    const markdown = isText ? await reader.parse(path, parseMarkdown) : undefined;
    if (!markdown) continue;
    const isForAgents = classify(path) || linked.includes(path) || /^\.|agent|claude|\bai\b|rules/i.test(path);
    const isForPeople = !isForAgents || FOR_PEOPLE.test(path);
    const lock = lockOf(context, markdown.file, withheld.get(path));
    sources.push({ markdown, hosts: some.map(({ host }) => host), lock, isForPeople });
  }
  const astray = names.filter(
    (name) => snapshot.entry(name)?.kind === 'link' && locate(snapshot, name)?.kind !== 'file',
  );
  const notes = astray.map(
    (name) =>
      `${name} is a link to ${locate(snapshot, name) ? 'a file outside this project. Trim that where it lies' : 'nothing'}.`,
  );
  const isUnseen = (name: string): boolean => snapshot.entry(name)?.kind === 'file' && !snapshot.paths.hasFile(name);
  const unseen = names.filter((name) => isUnseen(name) && !loads.some(({ path }) => path === name));
  return {
    sources,
    problems: reader.problems,
    notes: [...notes, ...unseen.map((name) => `${name} is kept: ${PRIVATE}.`)],
  };
}

function lockOf(
  { snapshot, policy }: CheckContext,
  file: TextFile,
  withheld: Withheld | undefined,
): string | undefined {
  const { path, text } = file;
  if (policy.ignoresFile(path)) return 'harness-gc.json ignores this file';
  if (!snapshot.paths.hasFile(path)) return PRIVATE;
  if (withheld === 'filtered') return 'git stores this file through a filter, which may encrypt it and not its pages';
  if (withheld === 'skipped') return 'git overlooks edits to this file, and a page would show its text to git';
  if (withheld === 'untracked' && PERSONAL_FILES.includes(nameOf(path)))
    return "this file is one person's, and a page would be committed for all";
  if (isGenerated(file, 0) && isGeneratedToEnd(file)) return 'this file is generated: shorten its source';
  const [folder, generator] = Object.entries(GENERATORS).find(([one]) => snapshot.paths.hasFolder(one)) ?? [];
  if (generator) return `${generator} writes this file from ${folder}/: shorten it there`;
  if (nameOf(path) === 'HARNESS.md') return 'programs read this file';
  const head = file.bytes.subarray(0, markLengthOf(file));
  const again = Buffer.concat([head, file.encode(text)]);
  const bare = (bytes: Uint8Array): Buffer =>
    Buffer.from(bytes.filter((byte) => byte !== 0 && byte !== 10 && byte !== 13));
  const isFaithful = bare(again).equals(bare(file.bytes)) && new TextFile(path, again).text === text;
  return isFaithful ? undefined : 'its encoding is not known, so its bytes could change: save it as UTF-8';
}

/** The number of bytes in a file's byte order mark. */
export function markLengthOf(file: TextFile): number {
  return file.replace({ start: 0, end: 0 }, '').edits[0]?.offset ?? 0;
}
