import { fateOf } from '../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Fix, Observation } from '../../../core/finding.ts';
import { foldersUpFrom, HOME, isInside, joinPath, parentOf, relativePath } from '../../../core/paths.ts';
import { PROJECT } from '../../../core/plan/plan.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import type { Snapshot } from '../../../core/snapshot/snapshot.ts';
import { listed } from '../../../core/text/phrases.ts';
import type { FoundAgentFile } from '../../../documents/agent-files.ts';
import { placesNaming } from '../../../documents/callers.ts';
import { textFix, wholeFile } from '../../../documents/edit.ts';
import { neverEvidence } from '../../../documents/evidence.ts';
import { hostLinks } from '../../../documents/host-links.ts';
import { isForeign, templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { classify } from '../../../formats/hosts/agent-files.ts';
import { importGraphsOf } from './import-graph.ts';

const HOST_FOLDER =
  /(?:^|\/)\.(?:claude|agents|codex|cursor|gemini|windsurf|cline|clinerules|opencode|github(?=\/))(?:\/(?:rules|instructions|commands|prompts|agents|skills?)(?:\/[^/]+)?)?$/;

/** Symbolic links through which a host would load something, and that lead nowhere. */
export async function brokenLinks(context: CheckContext, agentFiles: FoundAgentFile[]): Promise<Observation[]> {
  const { snapshot, userFiles } = context;
  const { graphs } = await importGraphsOf(context);
  const imported = graphs.flatMap(({ importers }) =>
    [...importers.values()].flatMap(({ edges }) =>
      edges.flatMap(({ wanted, target }) => (target ? [] : (wanted ?? []))),
    ),
  );
  const isDangling = (path: string): boolean => snapshot.entry(path)?.kind === 'link' && !locate(snapshot, path);
  const loaded = [snapshot.paths, userFiles]
    .flatMap((paths) => hostLinks(snapshot, paths))
    .filter((path) => isDangling(path) && (classify(path) || HOST_FOLDER.test(path)));
  const links = unique([...loaded, ...imported.filter(isDangling)]).filter(
    (path) => !isForeign(path) && !templateAround(path),
  );
  const instructions = agentFiles.filter(({ kind, name, path }) => kind === 'instructions' && name === path);
  const found = await Promise.all([
    ...links.map((link) => judgeLink(context, link)),
    ...instructions.map(({ path }) => judgeBareName(context, path)),
  ]);
  return found.filter((one) => one !== undefined);
}

async function judgeLink(context: CheckContext, link: string): Promise<Observation | undefined> {
  const entry = context.snapshot.entry(link);
  if (entry?.kind !== 'link') return undefined;
  const wanted = joinPath(parentOf(link), entry.target);
  if (wanted === undefined) return undefined;
  const fate = await fateOf(context, wanted);
  // What git ignores is installed or generated on each machine.
  const end = endOfLinks(context.snapshot, wanted);
  if (!fate?.successor && (await isIgnored(context.snapshot, end, !/\.\w+$/.test(end)))) return undefined;
  const fromRoot = joinPath('', entry.target);
  const meant =
    fate?.successor?.path ??
    [wanted.trim(), fromRoot].map((path) => path && locate(context.snapshot, path)?.path).find(Boolean);
  const state = fate?.successor
    ? `was moved to ${meant}`
    : context.snapshot.entry(wanted)
      ? 'leads nowhere either'
      : 'does not exist';
  const isUnknown = !fate && !context.snapshot.entry(wanted) && !isInside(link, HOME);
  const makers = isUnknown && !meant ? await makersOf(context, wanted) : [];
  return {
    severity: makers.length > 0 ? 'info' : 'error',
    ...wholeFile(link),
    subject: entry.target,
    message: `this link loads nothing: ${wanted} ${state}`,
    evidence: [
      ...(isUnknown ? [await neverEvidence(context.history)] : (fate?.evidence ?? [])),
      ...(makers.length > 0
        ? [{ text: `not certain: going by ${listed(makers)}, a tool makes it on each machine` }]
        : []),
    ],
    suggestion: meant ? relativePath(parentOf(link), meant) : undefined,
    fix: meant && meant !== link && !isInside(link, HOME) ? relink(link, wanted, meant) : undefined,
  };
}

/** The scripts that name a missing path, and `.gitignore` if it lists something in a missing folder on the way there. */
async function makersOf(context: CheckContext, wanted: string): Promise<string[]> {
  const missing = foldersUpFrom(wanted).filter((path) => path !== '' && !context.snapshot.paths.has(path));
  const rules = (await new Reader(context).text('.gitignore'))?.text.split('\n') ?? [];
  const isListed = rules.some((rule) => missing.some((folder) => rule.replace(/^\//, '').startsWith(`${folder}/`)));
  // A bare name, such as `AGENTS.md`, stands in many files that do not make it.
  return [...(isListed ? ['.gitignore'] : []), ...(wanted.includes('/') ? await placesNaming(context, wanted) : [])];
}

function relink(link: string, old: string, target: string): Fix {
  return {
    safety: 'review',
    operations: [
      { op: 'remove', root: PROJECT, path: link },
      { op: 'create', root: PROJECT, path: link, link: relativePath(parentOf(link), target) },
    ],
    premises: [
      { path: old, state: 'absent' },
      { path: target, state: 'present' },
    ],
  };
}

/** What a chain of links names last. */
function endOfLinks(snapshot: Snapshot, path: string, seen: string[] = []): string {
  const entry = snapshot.entry(path);
  const next = entry?.kind === 'link' ? joinPath(parentOf(path), entry.target) : undefined;
  return next === undefined || seen.includes(next) ? path : endOfLinks(snapshot, next, [...seen, path]);
}

/** A file that holds only another's name: an import without its `@`, or a link where git may not make links. */
async function judgeBareName(context: CheckContext, path: string): Promise<Observation | undefined> {
  const file = await new Reader(context).text(path);
  const text = file?.text.trim() ?? '';
  const target = /^[\w./-]{1,200}\.md$/.test(text) ? joinPath(parentOf(path), text) : undefined;
  if (!file || target === undefined || target === path || !context.snapshot.paths.hasFile(target)) return undefined;
  // Git writes a link's target with no line end.
  const isTyped = file.text !== text;
  const start = file.text.indexOf(text);
  const canImport = isTyped && /(?:^|\/)(?:CLAUDE|GEMINI)[^/]*$/.test(path);
  const cause = isTyped
    ? 'an import starts with @, and only Claude Code and Gemini CLI follow one'
    : 'a symbolic link looks like this after a checkout that could not make links';
  return {
    severity: 'warning',
    ...wholeFile(path),
    subject: text,
    message: `this file holds only the name ${text}, so it loads nothing of that file`,
    evidence: [{ text: cause }],
    fix: canImport
      ? textFix(file, [{ span: { start, end: start + text.length }, text: `@${text}` }], false, [])
      : undefined,
  };
}
