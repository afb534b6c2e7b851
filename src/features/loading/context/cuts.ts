import type { CheckContext } from '../../../core/check.ts';
import { unique } from '../../../core/collections.ts';
import type { Evidence, Observation } from '../../../core/finding.ts';
import { foldersUpFrom, HOME, isInside, nameOf, parentOf } from '../../../core/paths.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed } from '../../../core/text/phrases.ts';
import { quoted } from '../../../core/text/quoting.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { discover } from '../../../documents/discover.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { templateAround } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { HOSTS, LIMITS } from '../../../formats/hosts/hosts.ts';
import { ruleFormatOf } from '../../../formats/hosts/rules.ts';
import { fieldOf, readFrontMatter } from '../../../formats/markdown/front-matter-fields.ts';
import { parseMarkdown } from '../../../formats/markdown/markdown.ts';
import { listedBy } from '../cost/listing.ts';
import { loadSettingsOf, setupsOf } from './setup.ts';
import { codexFileIn } from './start.ts';
import { isNamedInCommits } from './use.ts';

const WINDSURF_GLOBAL = '~/.codeium/windsurf/memories/global_rules.md';

interface CodexFile {
  file: TextFile;
  bytes: Uint8Array;
}

/** The one file that Codex takes from each folder in which it may start. */
export async function codexFilesOf(context: CheckContext, reader: Reader): Promise<Map<string, CodexFile>> {
  const [{ agentFiles }, settings] = await Promise.all([discover(context), loadSettingsOf(context)]);
  const { codexNames } = settings;
  // Nobody starts a session inside a skill.
  const skills = new Set(
    agentFiles
      .filter(({ kind }) => kind === 'skill')
      .map(({ name }) => parentOf(name))
      .filter(Boolean),
  );
  const own = agentFiles.filter(
    ({ name, home }) =>
      codexNames.includes(nameOf(name)) && home !== HOME && !templateAround(name) && !skills.has(parentOf(name)),
  );
  const byFolder = new Map<string, CodexFile>();
  for (const folder of unique(own.map(({ name }) => parentOf(name)))) {
    const path = codexFileIn(context, settings, folder);
    const file = path === undefined ? undefined : await reader.text(path);
    if (file)
      byFolder.set(folder, { file, bytes: await context.snapshot.read(file.path, context.policy.limits.maxFileBytes) });
  }
  return byFolder;
}

/** Codex joins one file from each folder between the root and where it starts, and stops at its budget. */
export async function codexCuts(context: CheckContext, reader: Reader): Promise<Observation[]> {
  const settings = await loadSettingsOf(context);
  const { codexBytes } = settings;
  // The file that could raise the budget is unreadable, so no cut is proven.
  if (settings.reader.problems.some(({ file }) => file.includes('.codex/'))) return [];
  const byFolder = await codexFilesOf(context, reader);
  const found: Observation[] = [];
  for (const [folder, { file, bytes }] of byFolder) {
    const above = foldersUpFrom(folder)
      .slice(1)
      .reverse()
      .flatMap((one) => byFolder.get(one) ?? []);
    const room = above.reduce((rest, one) => rest - one.bytes.length, codexBytes);
    // If a file above has used up the whole budget, only that file is reported.
    if (
      room < 0 ||
      above.some((one) => one.file === file) ||
      codexBytes === 0 ||
      bytes.length <= room ||
      Buffer.from(bytes.subarray(room)).toString().trim() === ''
    )
      continue;
    const line = bytes.subarray(0, room).reduce((count, byte) => count + Number(byte === 10), 1);
    const below = [...byFolder].filter(([other]) => other !== folder && isInside(other, folder));
    const proof = codexProof(context, byFolder.get('')?.file);
    const isLikely = !proof && folder === '' && (await isNamedInCommits(context, HOSTS.codex));
    const start = folder === '' ? '' : ` when it starts in ${folder}/`;
    const chain = [...above, { file, bytes }].map((one) => `${one.file.path} has ${amount(one.bytes.length, 'byte')}`);
    found.push({
      severity: proof ? 'error' : isLikely ? 'warning' : 'info',
      ...wholeFile(file.path),
      line,
      // Line ends are left out, since a checkout may have others than its commit.
      size: [...above, { file }].reduce((sum, one) => sum + Buffer.byteLength(one.file.text), -codexBytes),
      message: `Codex cuts this file off here${start}: it is ${amount(bytes.length - room, 'byte')} over the budget of ${amount(codexBytes, 'byte')}`,
      evidence: [
        { text: listed(chain) },
        lostFrom(file, line),
        ...(below.length > 0 ? [{ text: `no room is left for ${listed(below.map(([, one]) => one.file.path))}` }] : []),
        {
          text: `shorten it, or raise project_doc_max_bytes in .codex/config.toml${proof ? ` (${proof})` : isLikely ? ' (recent commits name Codex)' : ', if Codex is used here'}`,
        },
      ],
    });
  }
  return found;
}

/** Why the project counts as set up for Codex. Other hosts read `AGENTS.md` too. */
function codexProof(context: CheckContext, root: TextFile | undefined): string | undefined {
  const setups = setupsOf(context);
  const codex = setups.find(({ host }) => host.id === 'codex');
  if (codex?.isClear) return `${codex.marker} shows that Codex is used here`;
  if (root && /\bCodex\b/.test(root.text)) return `${root.path} speaks of Codex`;
  return codex && setups.length === 1 ? 'the project is set up for no other host' : undefined;
}

/** Each rule of Windsurf, and how many of its characters that reads. */
export async function windsurfRulesOf(context: CheckContext): Promise<{ path: string; most: number }[]> {
  const { agentFiles } = await discover(context);
  const rules = agentFiles.filter(
    ({ kind, name }) => kind === 'rule' && ruleFormatOf(name)?.host === 'Windsurf' && !templateAround(name),
  );
  return unique([...rules.map(({ path }) => path), WINDSURF_GLOBAL]).map((path) => ({
    path,
    most: path === WINDSURF_GLOBAL ? LIMITS.windsurfGlobalCharacters : LIMITS.windsurfRuleCharacters,
  }));
}

export async function windsurfCuts(context: CheckContext, reader: Reader): Promise<Observation[]> {
  const found: Observation[] = [];
  for (const { path, most } of await windsurfRulesOf(context)) {
    const file = await reader.text(path);
    const over = (file?.text.trimEnd().length ?? 0) - most;
    if (!file || over <= 0) continue;
    const { line } = file.position(most);
    const message = `Windsurf cuts this rule off here: it is ${amount(over, 'character')} over the limit of ${amount(most, 'character')}`;
    found.push({
      severity: 'error',
      ...wholeFile(file.path),
      line,
      size: over,
      message,
      evidence: [lostFrom(file, line)],
    });
  }
  return found;
}

/** `loaded` names the files that it loads at every start. */
export async function claudeCuts(context: CheckContext, loaded: string[]): Promise<Observation[]> {
  const found: Observation[] = [];
  for (const path of loaded) {
    const length = (await new Reader(context).text(path))?.bytes.length ?? 0;
    const message = `Claude Code skips this file: it has ${amount(length, 'byte')}, and the limit is 4 MiB`;
    const size = length - LIMITS.claudeFileBytes;
    if (size > 0) found.push({ severity: 'error', ...wholeFile(path), size, message, evidence: [] });
  }
  const { claudeListingCharacters: most } = await loadSettingsOf(context);
  for (const { offer, description } of await claudeDescriptionsOf(context)) {
    const field = description.length > most ? fieldOf(await readFrontMatter(offer.file), 'description') : undefined;
    if (field)
      found.push({
        severity: 'warning',
        ...placeOf(offer.file, field.keySpan),
        size: description.length - most,
        message: `Claude Code lists only the first ${amount(most, 'character')} of this description, and drops ${description.length - most}`,
        evidence: [{ text: `the cut falls before ${quoted(redact(description).slice(most), 40)}` }],
      });
  }
  return found;
}

/** The project's entries in Claude Code's list that it would shorten if they were too long. */
export async function claudeDescriptionsOf(context: CheckContext): ReturnType<typeof listedBy> {
  const names = new Set((await discover(context)).agentFiles.map(({ name }) => name));
  return (await listedBy(context, HOSTS.claude)).filter(
    ({ offer }) => offer.kind !== 'subagent' && names.has(offer.name),
  );
}

function lostFrom(file: TextFile, line: number): Evidence {
  const last = file.position(file.text.trimEnd().length).line;
  const { start } = file.lineSpan(line);
  const headings = parseMarkdown(file)
    .blocks.filter((block) => block.kind === 'heading' && block.start >= start)
    .map(
      (block) =>
        `"${file
          .slice(block)
          .replace(/^#+\s*/, '')
          .trim()}"`,
    );
  const lines = last > line ? `lines ${line} to ${last} are lost` : `the end of line ${line} is lost`;
  return { text: headings.length > 0 ? `${lines}, with ${listed(headings)}` : lines };
}
