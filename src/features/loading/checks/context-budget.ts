import type { Check, CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed, quoted } from '../../../core/text/phrases.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import { type Examined, outcomeInScope } from '../../../documents/scope.ts';
import type { Host } from '../../../formats/hosts/hosts.ts';
import { fieldOf } from '../../../formats/markdown/front-matter-fields.ts';
import { codexCuts, windsurfCuts } from '../context/cuts.ts';
import { listingOf, tokensIn, weigh } from '../context/loads.ts';
import { loadSettingsOf } from '../context/setup.ts';
import { type Start, startsOf } from '../context/start.ts';
import type { Skill } from '../skill-files/skills.ts';

export const contextBudget: Check = {
  id: 'context-budget',
  category: 'harness',
  summary: 'A host cuts off instructions that are over its size limit.',
  explanation: `Adds up what each host loads at every start: instruction files, their imports, rules that always apply and the list of skills.

- **error**: lines are lost in a host that the project is set up for. Codex reads 32,768 bytes from the root down to the working folder, unless \`project_doc_max_bytes\` is set. Windsurf reads 12,000 characters of a rule. Claude Code skips a file over 4 MiB.
- **warning**: Codex cuts the file at the root, and only recent commits show that it is used here; or Claude Code shortens a skill's description.
- **info**: Codex would cut a file, and nothing shows that it is used there. Also each host's total, in bytes and in tokens, at four bytes to a token.

There is no fix: what to drop is the author's choice.`,
  needs: [],

  async find(context) {
    return outcomeInScope(context, await overBudget(context), 'no instruction files');
  },
};

async function overBudget(context: CheckContext): Promise<Examined> {
  const [starts, settings] = await Promise.all([startsOf(context), loadSettingsOf(context)]);
  const reader = new Reader(context);
  const found = await Promise.all([
    ...starts.map((start) => judgeStart(context, reader, start)),
    codexCuts(context, reader),
    windsurfCuts(context, reader),
  ]);
  const settingsProblems = settings.reader.problems.filter(({ file }) => file.includes('.codex/'));
  return {
    observations: found.flat(),
    files: starts.flatMap(({ files }) => files),
    problems: [...reader.problems, ...settingsProblems],
  };
}

async function judgeStart(context: CheckContext, reader: Reader, start: Start): Promise<Observation[]> {
  const { host, files } = start;
  const { loaded, skipped, skills, listingBytes, longestListing } = await weigh(context, reader, start);
  const total = loaded.reduce((sum, { bytes }) => sum + bytes, listingBytes);
  const place = files[0] ?? skills[0]?.file.path;
  if (place === undefined) return [];

  const parts = loaded.map(({ file, bytes }) => `${file.path} (${amount(bytes, 'byte')})`);
  return [
    {
      severity: 'info',
      ...wholeFile(place),
      message: `${host.name} loads ${amount(total, 'byte')} at every start, about ${amount(tokensIn(total), 'token')}`,
      evidence: [
        ...(parts.length > 0 ? [{ text: listed(parts) }] : []),
        ...(skills.length > 0
          ? [{ text: `the list of ${amount(skills.length, 'skill')} (${amount(listingBytes, 'byte')})` }]
          : []),
      ],
    },
    ...skipped.map(
      ({ file, bytes }): Observation => ({
        severity: 'error',
        ...wholeFile(file.path),
        message: `${host.name} skips this file: it has ${amount(bytes, 'byte')}, and the limit is 4 MiB`,
        evidence: [],
      }),
    ),
    ...skills.flatMap((skill) => listingCut(host, skill, longestListing)),
  ];
}

function listingCut(host: Host, skill: Skill, most: number): Observation[] {
  const listing = listingOf(skill);
  const field = fieldOf(skill.frontMatter, 'description');
  if (listing.length <= most || !field) return [];
  return [
    {
      severity: 'warning',
      ...placeOf(skill.file, field.keySpan),
      message: `${host.name} lists only the first ${amount(most, 'character')} of this description, and drops ${listing.length - most}`,
      evidence: [{ text: `the cut falls before ${quoted(redact(listing).slice(most), 40)}` }],
    },
  ];
}
