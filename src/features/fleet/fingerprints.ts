import { createHash } from 'node:crypto';
import type { CheckContext } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { digestOf } from '../../core/digest.ts';
import { nameOf, parentOf } from '../../core/paths.ts';
import { findAgentFiles } from '../../documents/agent-files.ts';
import { harnessOf } from '../../documents/harness.ts';
import { isForeign, isShelved, templateAround } from '../../documents/provenance.ts';
import { Reader } from '../../documents/reader.ts';
import { rulesIn } from '../../formats/harness-md/rules.ts';
import type { Fingerprint } from './result.ts';

const SKETCH_SIZE = 64;
/** Shorter lines, such as fences and usual headings, are shared by texts that have nothing to do with each other. */
const SHORTEST_LINE = 20;

/** The skills, rules, commands and subagents of a project. Of several with one kind and name, the first. */
export async function fingerprintsOf(context: CheckContext): Promise<Fingerprint[]> {
  const reader = new Reader(context);
  const files = (await findAgentFiles(context, reader)).filter(
    ({ kind, name, path, isIgnored }) =>
      !isIgnored &&
      kind !== 'instructions' &&
      !isForeign(name) &&
      !templateAround(name) &&
      !isShelved(name) &&
      !context.policy.ignoresFile(path),
  );
  const texts = await Promise.all(
    files.map(async ({ kind, name, path }) => ({
      kind,
      name:
        kind === 'skill'
          ? nameOf(parentOf(name))
          : nameOf(name).replace(/(?<=.)(?:\.instructions|\.prompt|\.agent)?\.\w+$/, ''),
      file: path,
      text: (await reader.text(path))?.text ?? '',
    })),
  );
  const harness = await harnessOf(context, reader);
  const rules = (harness ? rulesIn(harness) : []).flatMap((rule) =>
    harness && rule.isLive
      ? { kind: 'rule', name: rule.name, file: harness.file.path, text: harness.file.slice(rule) }
      : [],
  );
  const firsts = new Map([...texts, ...rules].toReversed().map((one) => [familyOf(one), one]));
  const times = await lastTimesOf(context, new Set([...firsts.values()].map(({ file }) => file)));
  return [...firsts.values()].flatMap(({ text, ...place }) => {
    const lines = text.split('\n').flatMap((line) => line.trim().replace(/\s+/g, ' ') || []);
    const hashes = lines.flatMap((line) =>
      line.length < SHORTEST_LINE ? [] : createHash('sha256').update(line).digest().readUInt32BE(),
    );
    const sketch = unique(hashes)
      .sort((a, b) => a - b)
      .slice(0, SKETCH_SIZE);
    return sketch.length > 0
      ? { ...place, hash: digestOf(lines.join('\n')), sketch, time: times.get(place.file) ?? 0 }
      : [];
  });
}

/** Only namesakes are taken for copies: skills that one template made resemble each other too. */
export function familyOf({ kind, name }: Pick<Fingerprint, 'kind' | 'name'>): string {
  return `${kind} ${name.toLowerCase()}`;
}

/** The share of each text's lines that the other has, estimated from the hashes that both sketches reach. */
export function overlapOf(a: number[], b: number[]): [number, number] {
  const reach = Math.min(...[a, b].map((sketch) => sketch[SKETCH_SIZE - 1] ?? Number.POSITIVE_INFINITY));
  const [left = [], right = []] = [a, b].map((sketch) => sketch.filter((hash) => hash <= reach));
  const shared = left.filter((hash) => right.includes(hash)).length;
  return [shared / (left.length || 1), shared / (right.length || 1)];
}

async function lastTimesOf({ history }: CheckContext, files: Set<string>): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const change of files.size > 0 ? (await history.past()).commits() : []) {
    for (const file of change.touched())
      if (files.has(file) && !times.has(file)) times.set(file, change.commit?.time ?? 0);
    if (times.size === files.size) break;
  }
  return times;
}
