import type { CheckContext } from '../../core/check.ts';
import { addTo } from '../../core/collections.ts';
import type { Evidence } from '../../core/finding.ts';
import type { Change } from '../../core/history.ts';
import { memo, memoByName } from '../../core/memo.ts';
import { nameOf, parentOf } from '../../core/paths.ts';
import { isIgnored } from '../../core/snapshot/ignore-rules.ts';
import type { TextFile } from '../../core/text/text-file.ts';
import { discover } from '../../documents/discover.ts';
import { changeEvidence } from '../../documents/evidence.ts';
import { isForeign, isShelved, templateAround } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import { INSTALLED_ELSEWHERE } from '../../documents/word-lists.ts';
import { type AgentFileKind, classify } from '../../formats/hosts/agent-files.ts';
import { BUILT_IN_AGENTS } from '../../formats/hosts/built-in-agents.ts';
import { fateOf } from '../paths/fate.ts';

/** A skill, slash command or subagent that the project once had. */
export interface FormerAgent {
  name: string;
  kind: AgentFileKind;
  path: string;
}

const CALLABLE = /(?:^|\/)(?:skills?|commands?|agents?|prompts|workflows)\//;
/** One without an extension may be a link. */
const NAMES_CALLABLE = new RegExp(String.raw`${CALLABLE.source}(?:.*\.(?:md|toml)|(?:.*/)?[^./]+)$|(?:^|/)SKILL\.md$`);

/** The name by which an agent file is called. A command in a folder also goes by `folder:name`. */
function namesOf(path: string): string[] {
  if (nameOf(path).toUpperCase() === 'SKILL.MD') return [nameOf(parentOf(path))];
  const name = nameOf(path).replace(/(?:\.(?:prompt|agent))?\.\w+$/, '');
  const folder = /\/commands\/(.+)$/.exec(parentOf(path))?.[1];
  return folder === undefined ? [name] : [`${folder.replaceAll('/', ':')}:${name}`, name];
}

function statedName(text: string): string | undefined {
  return /^name:\s*["']?([\w:.-]+)/m.exec(text)?.[1];
}

/** Generous, since a name that anything here answers to is not gone. */
export const presentAgentsOf = memo(async (context: CheckContext): Promise<Set<string>> => {
  const { snapshot, userFiles } = context;
  const names = new Set(BUILT_IN_AGENTS);
  for (const path of [snapshot.paths, userFiles].flatMap((paths) => paths.matching(NAMES_CALLABLE))) {
    const isSupport = /\/skills\/.+\//.test(path) && nameOf(path).toUpperCase() !== 'SKILL.MD';
    if (!isSupport && !isShelved(parentOf(path))) names.add(namesOf(path)[0] ?? '');
  }
  for (const { kind, name, path } of (await discover(context)).agentFiles) {
    if (kind === 'instructions' || kind === 'rule' || isShelved(parentOf(name))) continue;
    const head = (await new Reader(context).text(path))?.text.slice(0, 2000) ?? '';
    for (const one of [namesOf(name)[0] ?? '', statedName(head) ?? '']) names.add(one);
  }
  // What a plugin ships is called with the plugin's name in front.
  const plain = [...names];
  for (const path of snapshot.paths.named('plugin.json').filter((one) => !isForeign(one))) {
    const [, plugin] = /"name"\s*:\s*"([^"]+)"/.exec(withoutInnerObjects(await new Reader(context).text(path))) ?? [];
    for (const name of plugin ? plain : []) names.add(`${plugin}:${name}`);
  }
  return names;
});

/** An author has a name too. */
function withoutInnerObjects(manifest: TextFile | undefined): string {
  return manifest?.text.replace(/:\s*\{[^{}]*\}/g, '') ?? '';
}

/** By name, where nothing answers to that name now. A template, named by its folder, has agents of its own. */
export const formerAgentsOf = memo((context: CheckContext) =>
  memoByName(async (template): Promise<Map<string, FormerAgent[]>> => {
    const [{ gone }, present] = await Promise.all([context.history.past(), presentAgentsOf(context)]);
    const inFolders = new Set([...present].map((name) => name.slice(name.lastIndexOf(':') + 1)));
    const former = new Map<string, FormerAgent[]>();
    for (const path of template === '' ? gone.files : gone.filesUnder(template)) {
      const kind = /\.(?:md|toml)$/.test(path) && CALLABLE.test(path) ? classify(path)?.kind : undefined;
      if (!kind || kind === 'instructions' || kind === 'rule' || isForeign(path)) continue;
      if ((templateAround(path) ?? '') !== template) continue;
      const names = namesOf(path);
      // A command that moved into a folder is called with the folder's name from then on.
      const isPresent = (name: string): boolean => present.has(name) || (names.length > 1 && inFolders.has(name));
      for (const name of names) if (!isPresent(name)) addTo(former, name, { name, kind, path });
    }
    return former;
  }),
);

interface AgentFate extends FormerAgent {
  removal: Change;
  evidence: Evidence[];
  heir: string | undefined;
  isSure: boolean;
  /** It seems to have left the repository for a plugin or for people's home folders. */
  mayLiveOn: boolean;
}

/** What became of the last of the files that had one name. */
export async function heirOfAgent(context: CheckContext, files: FormerAgent[]): Promise<AgentFate | undefined> {
  const fates = await Promise.all(files.map(async (former) => ({ former, fate: await fateOf(context, former.path) })));
  const [{ former, fate } = {}] = fates
    .filter((one) => one.fate)
    .sort((a, b) => (a.fate?.removal.age ?? 0) - (b.fate?.removal.age ?? 0));
  if (!former || !fate) return undefined;
  const { removal, successor } = fate;
  const isCallable =
    successor?.how === 'moved' &&
    CALLABLE.test(successor.path) &&
    classify(successor.path) &&
    !isShelved(parentOf(successor.path));
  const [heir] = isCallable ? namesOf(successor.path) : [];
  // Outside a `skills` folder, a skill goes by the name in its front matter. If that name is still there, nothing is lost.
  const stated = statedName(Buffer.from((await removal.readBefore(former.path)) ?? []).toString());
  const isRenamed = stated !== undefined && stated !== former.name;
  if (
    former.kind === 'skill' &&
    isRenamed &&
    (await presentAgentsOf(context)).has(stated) &&
    !/(?:^|\/)skills\//.test(former.path)
  )
    return undefined;
  const mayLiveOn =
    heir === undefined &&
    (INSTALLED_ELSEWHERE.test(removal.commit?.subject ?? '') ||
      (await isIgnored(context.snapshot, former.path, false)));
  const evidence = [changeEvidence(`${former.path} ${heir ? 'renamed' : 'removed'}`, removal, former.path)];
  // Skills are all called SKILL.md, so git's pairing is sure only when the text hardly changed.
  const similarity = (await removal.renames()).get(former.path)?.similarity ?? 0;
  return {
    ...former,
    removal,
    evidence,
    heir,
    isSure: successor?.verified === true && similarity >= 90,
    mayLiveOn,
  };
}
