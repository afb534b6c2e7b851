// Instructions that rely on a hook which is not in the settings.

import { traceInFiles } from '../../../../claims/engine/trace.ts';
import type { CheckContext } from '../../../../core/check.ts';
import { uniqueBy } from '../../../../core/collections.ts';
import type { Observation } from '../../../../core/finding.ts';
import { isInside, nameOf, stemOf } from '../../../../core/paths.ts';
import { isIgnored } from '../../../../core/snapshot/ignore-rules.ts';
import { decode } from '../../../../core/text/encoding.ts';
import { literal } from '../../../../core/text/pattern.ts';
import type { Span } from '../../../../core/text/text-file.ts';
import { cuesAround } from '../../../../documents/cues.ts';
import { discover } from '../../../../documents/discover.ts';
import type { Document } from '../../../../documents/document.ts';
import { placeOf } from '../../../../documents/edit.ts';
import { changeEvidence } from '../../../../documents/evidence.ts';
import { isTest } from '../../../../documents/names.ts';
import { Reader } from '../../../../documents/reader.ts';
import { parseData, valueAt } from '../../../../formats/data.ts';
import { SETTINGS_FILES } from '../../../../formats/hosts/settings-files.ts';
import type { Block } from '../../../../formats/markdown/markdown.ts';
import { languageOf, withoutComments } from '../../../../formats/source/script-text.ts';
import type { HookFile } from '../hook-files.ts';
import type { Program } from './program.ts';

interface Mention {
  document: Document;
  block: Block;
  span: Span;
  name: string;
}

const SCRIPT_NAME = /(?<![\w.-])[\w-][\w.-]{0,100}\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|ps1)\b/g;
const MAY_CALL = /\.(?:\w*sh|py|[cm]?[jt]s|rb|go|rs|json|ya?ml|toml)$|(?:^|\/)[^./]+$/;
const NEAR_TOP = /^[^/]*$|^(?:\.[^/]*|scripts?|bin|tools)\//;
const HOOK_WORD = /hook|PreToolUse|PostToolUse|SessionStart|UserPromptSubmit|钩子|フック|хук|훅/i;
const EVENT = /\b(?:(?:Pre|Post)ToolUse|Session(?:Start|End)|UserPromptSubmit|PreCompact|(?:Subagent)?Stop)\b/;
const NEAR = 150;
/** People expect Claude Code to run what lies here. It runs only what the settings name. */
const HOOK_FOLDER = '.claude/hooks';
const OWN_SETTINGS = /settings\.local|~\/\.claude|\$HOME/;

export async function unwiredHooks(
  context: CheckContext,
  hookFiles: HookFile[],
  programs: Program[],
): Promise<Observation[]> {
  const { snapshot, history } = context;
  // A text may leave out the extension, where the name is no plain word.
  const byStem = new Map(
    snapshot.paths
      .filesUnder(HOOK_FOLDER)
      .filter((path) => /\w[-_]\w/.test(stemOf(path)))
      .map((path) => [stemOf(path), nameOf(path)]),
  );
  const mentions = (await discover(context)).documents.flatMap((document) => mentionsIn(document, byStem));
  if (mentions.length === 0) return [];
  const wirings = hookFiles.map(({ data }) => JSON.stringify(valueAt(data, 'hooks')));
  const isRun = (stem: string): boolean =>
    wirings.some((text) => text.includes(stem)) || programs.some(({ has }) => has(stem));
  // A dispatcher may add the extension itself.
  const idle = mentions.filter(
    ({ name }) => !isTest(name) && snapshot.paths.named(name).length > 0 && !isRun(stemOf(name)),
  );
  if (idle.length === 0) return [];
  const { gone } = await history.past();
  const settings = [
    ...Object.keys(SETTINGS_FILES).filter(
      (path) => SETTINGS_FILES[path]?.hasHooks && (snapshot.paths.hasFile(path) || gone.hasFile(path)),
    ),
    ...hookFiles.filter(({ isPlugin, file }) => isPlugin && file.path.endsWith('.json')).map(({ file }) => file.path),
  ];
  const firsts = uniqueBy(idle, ({ document, name }) => `${document.path} ${name}`);
  return (await Promise.all(firsts.map((mention) => judge(context, mention, settings)))).filter(
    (one) => one !== undefined,
  );
}

/** The names of scripts in a paragraph, item or row that speaks of hooks, or under a heading that does. */
function mentionsIn(document: Document, byStem: Map<string, string>): Mention[] {
  const { kind, standing, markdown } = document;
  const { file } = markdown;
  if (kind === 'memory' || kind === 'other' || standing.is !== 'own' || !HOOK_WORD.test(file.text)) return [];
  return markdown.blocks.flatMap((block) => {
    const text = file.slice(block);
    if (block.kind === 'code' || !HOOK_WORD.test(text + (block.heading ? file.slice(block.heading) : ''))) return [];
    return [...text.matchAll(SCRIPT_NAME), ...text.matchAll(/(?<=`)[\w-]+(?=`)/g)].flatMap(({ 0: written, index }) => {
      const name = written.includes('.') ? written : byStem.get(written);
      const start = block.start + index;
      return name === undefined ? [] : { document, block, span: { start, end: start + written.length }, name };
    });
  });
}

async function judge(context: CheckContext, mention: Mention, settings: string[]): Promise<Observation | undefined> {
  const { document, block, span, name } = mention;
  const loss = await traceInFiles(
    context,
    settings,
    async (world, path) =>
      (await world.read(
        path,
        async (file) =>
          file.text.includes(name) && JSON.stringify(valueAt(await parseData(file), 'hooks') ?? '').includes(name),
      )) === true,
  );
  if (!loss) return neverWired(context, mention, settings);
  if (await isCalledElsewhere(context, name, settings)) return undefined;
  const { markdown, path } = document;
  const before = await loss.change.readBefore(path);
  // Whoever wrote or changed the line since then may have known.
  const wasThere =
    before !== undefined &&
    decode(before)?.text.includes(markdown.file.slice(markdown.file.lineAround(span.start))) === true;
  const cues = cuesAround(markdown, { ...span, block });
  if (!wasThere && cues.length > 0) return undefined;
  const isSure = wasThere && !cues.some((cue) => cue === 'gone' || cue === 'dated' || cue === 'example');
  return {
    severity: isSure ? 'warning' : 'info',
    ...placeOf(markdown.file, span),
    message: `no hook runs ${name} any more, so what this text says of it does not happen`,
    evidence: [changeEvidence(`taken out of ${loss.path}`, loss.change, loss.path)],
  };
}

/** The text names the event too, so it speaks of a hook and of no helper. Each person may still wire it for themselves. */
async function neverWired(
  context: CheckContext,
  { document, block, span, name }: Mention,
  settings: string[],
): Promise<Observation | undefined> {
  const { markdown, kind } = document;
  const { file } = markdown;
  const isHookFile = context.snapshot.paths.named(name).some((path) => isInside(path, HOOK_FOLDER));
  const near = file.slice({
    start: Math.max(block.start, span.start - NEAR),
    end: Math.min(block.end, span.end + NEAR),
  });
  if (!isHookFile || !EVENT.test(near) || (kind !== 'instructions' && kind !== 'import' && kind !== 'rule'))
    return undefined;
  if (await isCalledElsewhere(context, name, settings)) return undefined;
  const isPersonal =
    OWN_SETTINGS.test(file.text) || (await isIgnored(context.snapshot, '.claude/settings.json', false));
  const isSure =
    !isPersonal && cuesAround(markdown, { ...span, block }).every((cue) => cue === 'made' || cue === 'past');
  return {
    severity: isSure ? 'warning' : 'info',
    ...placeOf(file, span),
    message: `no hook of the project runs ${name}, so what this text says of it does not happen`,
    evidence: [{ text: `no settings ever named it, and Claude Code does not look in ${HOOK_FOLDER} by itself` }],
  };
}

/** Code, a task or a git hook names it, so it may run by way of those. A test does not count. */
async function isCalledElsewhere(context: CheckContext, name: string, settings: string[]): Promise<boolean> {
  const { paths } = context.snapshot;
  const homes = paths.named(name).map((path) => `${path.split('/')[0]}/`);
  const isCandidate = (path: string): boolean =>
    MAY_CALL.test(path) && (homes.some((home) => path.startsWith(home)) || NEAR_TOP.test(path));
  for (const path of paths.files.filter(isCandidate)) {
    if (nameOf(path) === name || isTest(path) || settings.includes(path)) continue;
    const file = await new Reader(context).text(path);
    if (!file?.text.includes(stemOf(name))) continue;
    const code = withoutComments(file.text, languageOf(path, file.text));
    if (code.includes(name) || new RegExp(String.raw`\b(?:import|from)\b.*\b${literal(stemOf(name))}\b`).test(code))
      return true;
  }
  return false;
}
