// What gc_check and gc_fix say about findings.

import * as z from 'zod';
import type { CheckStatus } from '../../core/check.ts';
import type { Finding } from '../../core/finding.ts';
import { SEVERITIES } from '../../core/finding.ts';
import type { CheckReport } from '../../core/report.ts';
import { withheldIfUnsafe } from '../../core/secrets/unknown.ts';
import type { Project } from '../../engine/project.ts';
import { selectChecks } from '../../engine/select-checks.ts';
import { excerptsOf } from '../../report/excerpt.ts';
import { findingJson } from '../../report/json.ts';
import { aroundSpan } from '../../report/long-lines.ts';
import { bySeverity } from '../../report/order.ts';
import { startCostSentences } from '../../report/start-cost.ts';
import { summarySentence } from '../../report/wording.ts';
import { alwaysLoadedOf } from '../always-loaded.ts';
import { Bounds, cutSchema, MOST_BYTES } from './bounds.ts';

export const NARROW = 'Narrow it with paths or only.';

const USUAL_LIMIT = 50;

export const paging = {
  limit: z.int().min(1).max(500).optional().describe('The most findings to list, the gravest first. By default 50.'),
  offset: z.int().min(0).optional().describe('How many findings to pass over, to see the next ones.'),
};

export const listingSchema = z.object({
  summary: z.string(),
  findings: z.array(
    z.looseObject({
      id: z.string(),
      check: z.string(),
      severity: z.enum(SEVERITIES),
      file: z.string(),
      line: z.int(),
      column: z.int(),
      endLine: z.int().optional(),
      endColumn: z.int().optional(),
      subject: z.string(),
      text: z.string().optional().describe('Its line. A long one is cut around the subject.'),
      message: z.string(),
      evidence: z.array(z.looseObject({ text: z.string() })),
      suggestion: z.string().optional(),
      fix: z.enum(['safe', 'review']).optional(),
    }),
  ),
  total: z.int().describe('How many findings there are, listed or not.'),
  accepted: z.int().optional().describe('How many more the baseline accepts.'),
  silenced: z.int().optional(),
  mentions: z
    .array(z.looseObject({ source: z.string(), file: z.string(), line: z.int(), text: z.string() }))
    .optional()
    .describe('The instructions that speak of a source file in paths.'),
  checks: z.array(
    z.object({
      id: z.string(),
      status: z.enum(['passed', 'findings', 'skipped', 'failed']),
      reason: z.string().optional(),
    }),
  ),
  start: z
    .object({
      summary: z.string(),
      hosts: z.array(z.object({ host: z.string(), tokens: z.int(), tokensBefore: z.int().optional() })),
    })
    .optional()
    .describe('What each host loads at every start, in estimated tokens.'),
  notes: z.array(z.string()),
  cut: cutSchema,
});

interface Asked {
  limit?: number;
  offset?: number;
  only?: string[];
}

/** A script in Codex may print a result twice, as text and as data, so half the room is used unless more is asked for. */
export function boundsFor({ limit }: Asked): Bounds {
  return new Bounds(limit === undefined ? MOST_BYTES / 2 : MOST_BYTES);
}

export async function listing(
  { context }: Project,
  report: CheckReport,
  { limit = USUAL_LIMIT, offset = 0, only }: Asked,
  bounds: Bounds,
): Promise<z.input<typeof listingSchema>> {
  const ordered = bySeverity(report.findings, await alwaysLoadedOf(context, report.findings));
  const page = ordered.slice(offset, offset + limit);
  const excerpts = await excerptsOf(context.snapshot, page);
  const itemOf = (finding: Finding): z.input<typeof listingSchema>['findings'][number] => {
    const safe = withheldIfUnsafe(finding);
    const [line] = safe === finding ? excerpts(finding) : [];
    const { edits, evidence, ...json } = findingJson(safe);
    return { ...json, text: line && aroundSpan(line.text, line), evidence: evidence.map((item) => ({ ...item })) };
  };
  const statuses = await worthTelling(report.checks, only);
  const checks = bounds.within(1 / 4, () => bounds.take(statuses, 'checks', NARROW, undefined, 300));
  const notes = bounds.within(1 / 4, () => bounds.take(report.notes, 'notes', NARROW, 10, 1000));
  const spoken = report.mentions?.map((mention) => ({ ...mention }));
  const mentions = spoken && bounds.within(1 / 2, () => bounds.take(spoken, 'mentions', NARROW));
  const findings = bounds.takePage(page.map(itemOf), 'findings', offset, ordered.length);
  const { accepted, silenced } = report;
  return {
    summary: summarySentence(report),
    start: report.figures?.start && {
      summary: startCostSentences(report, 'harness-gc trim').join('\n'),
      hosts: report.figures.start.map(({ host, tokens, tokensBefore }) => ({ host, tokens, tokensBefore })),
    },
    total: ordered.length,
    accepted: accepted || undefined,
    silenced: silenced || undefined,
    findings,
    mentions,
    checks,
    notes,
    cut: bounds.cut,
  };
}

/** A usual check that was skipped has nothing to look at here. One that was asked for must not seem to have passed. */
async function worthTelling(checks: CheckStatus[], only: string[] = []): Promise<CheckStatus[]> {
  const unasked = new Set((await selectChecks(undefined)).flatMap(({ id }) => (only.includes(id) ? [] : id)));
  return checks.filter(({ id, status }) => status !== 'skipped' || !unasked.has(id));
}
