import { diffLines } from 'diff';
import type { Check, CheckContext, CheckOutcome, Problem } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { isInside, nameOf, relativePath } from '../../../core/paths.ts';
import { PROJECT } from '../../../core/plan/plan.ts';
import { decode } from '../../../core/text/encoding.ts';
import { literal } from '../../../core/text/pattern.ts';
import { amount } from '../../../core/text/phrases.ts';
import type { TextFile } from '../../../core/text/text-file.ts';
import { commandOf, type ProgramOutput, type ProjectTool } from '../../../core/tools.ts';
import { isMarkdown } from '../../../documents/document.ts';
import { isForeign } from '../../../documents/provenance.ts';
import { Reader } from '../../../documents/reader.ts';
import { outcomeInScope } from '../../../documents/scope.ts';
import { isGeneratedToEnd } from '../../../formats/markdown/generated.ts';
import { isGeneratedCode } from '../format/module.ts';
import { sourcesOf } from '../graph/sources.ts';
import { toolFailure, usableTools } from '../project-tools/usable.ts';

const MOST_COMPARED_LINES = 1000;
const MACHINE_WRITTEN = /[.-]lock\.(?:json|ya?ml)$|\.min\./;

export const styleDrift: Check = {
  id: 'style-drift',
  category: 'convention',
  summary: "The project's own formatter would change a file.",
  explanation: `Runs Prettier, Biome, Ruff, Black, gofmt or rustfmt in check mode, where the project is set up for it and you have run \`harness-gc trust\`. If that finds anything, the formatter runs on a copy of the project, and the difference is the fix.

- **warning**: the formatter changes the file. Generated and vendored files are left alone.

The fix is safe.`,
  needs: [],
  find: findUnformatted,
};

async function findUnformatted(context: CheckContext): Promise<CheckOutcome> {
  const { usable, reasons } = await usableTools(context, ({ writes }) => writes !== undefined);
  const none = 'the project is set up for none of Prettier, Biome, Ruff, Black, gofmt and rustfmt';
  if (usable.length === 0) return { observations: [], files: [], skipped: reasons.join('; ') || none };

  const observations: Observation[] = [];
  const problems: Problem[] = [];
  const tools = await context.tools();
  for (const tool of usable) {
    const checked = tools.isOnDisk(context.snapshot) ? await tools.read(context.snapshot, tool) : undefined;
    // gofmt lists files, and succeeds either way.
    if (checked?.status === 0 && (tool.program !== 'gofmt' || checked.stdout === '')) continue;
    const written = await tools.write(context.snapshot, tool);
    // What a copy lacks, such as a setting outside the project, must not make a finding.
    const changed = [...written.changed].filter(([path]) => !checked || objectsTo(checked, tool, path));
    const failure = written.status !== 0 ? written : changed.length === 0 ? checked : undefined;
    if (failure) {
      const { message, hint } = toolFailure(commandOf(tool, []), failure);
      problems.push({ file: context.scope.paths[0] ?? tool.scripts[0] ?? (tool.folder || '.'), message, hint });
    }
    for (const [path, bytes] of changed) {
      const file = isForeign(path) || MACHINE_WRITTEN.test(path) ? undefined : await new Reader(context).text(path);
      if (file && !(isMarkdown(path) ? isGeneratedToEnd(file) : isGeneratedCode(file.text)))
        observations.push(describe(tool, file, bytes));
    }
  }
  const files = sourcesOf(context).filter((path) => usable.some(({ folder }) => isInside(path, folder)));
  const outcome = outcomeInScope(context, { observations, files, problems }, '');
  // One formatter's success says nothing about the files of another.
  const skipped = outcome.observations.length === 0 && reasons.length > 0 ? reasons.join('; ') : undefined;
  return {
    ...outcome,
    skipped,
    notes: skipped ? [] : reasons.map((reason) => `Some files were not checked, since ${reason}.`),
  };
}

function objectsTo({ stdout, stderr }: ProgramOutput, { folder }: ProjectTool, path: string): boolean {
  const name = relativePath(folder, path).split('/').map(literal).join('[\\\\/]');
  return new RegExp(`(?<![\\w.-])${name}(?![\\w./-])`).test(`${stdout}\n${stderr}`);
}

function describe(tool: ProjectTool, file: TextFile, formatted: Uint8Array): Observation {
  const { bytes, path } = file;
  const shortest = Math.min(bytes.length, formatted.length);
  let [head, tail] = [0, 0];
  while (head < shortest && bytes[head] === formatted[head]) head++;
  while (tail < shortest - head && bytes.at(-1 - tail) === formatted.at(-1 - tail)) tail++;
  const edit = {
    offset: head,
    expected: bytes.subarray(head, bytes.length - tail),
    replacement: formatted.subarray(head, formatted.length - tail),
  };

  const parts = diffLines(file.text, decode(formatted)?.text.replace(/\r\n?/g, '\n') ?? '', {
    maxEditLength: MOST_COMPARED_LINES,
  });
  const countOf = (kind: 'added' | 'removed'): number =>
    parts?.reduce((sum, part) => sum + (part[kind] ? part.count : 0), 0) ?? 0;
  const changed = Math.max(countOf('added'), countOf('removed'));
  const first = parts?.[0] && !parts[0].added && !parts[0].removed && changed > 0 ? parts[0].count + 1 : 1;
  const what =
    parts === undefined ? 'much of this file' : changed > 0 ? amount(changed, 'line') : 'the line ends or the encoding';
  return {
    severity: 'warning',
    file: path,
    line: first,
    column: 1,
    subject: nameOf(path),
    message: `${tool.program === 'cargo' ? 'rustfmt' : tool.program} would change ${what}`,
    evidence: [],
    fix: {
      safety: 'safe',
      operations: [{ op: 'edit', root: PROJECT, path, edits: [edit] }],
      premises: tool.scripts.map((script) => ({ path: script, state: 'content' })),
    },
  };
}
