import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { redact } from '../../../core/secrets/redact.ts';
import { amount, listed, quoted } from '../../../core/text/phrases.ts';
import { placeOf, wholeFile } from '../../../documents/edit.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examined } from '../../../documents/scope.ts';
import type { Host } from '../../../formats/hosts/hosts.ts';
import { fieldOf } from '../../../formats/markdown/front-matter-fields.ts';
import type { Skill } from '../skill-files/skills.ts';
import { codexCuts, windsurfCuts } from './cuts.ts';
import { listingOf, tokensIn, weigh } from './loads.ts';
import { loadSettingsOf } from './setup.ts';
import { type Start, startsOf } from './start.ts';

export async function contextBudget(context: CheckContext): Promise<Examined> {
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
