import { shown } from '../core/apply/step.ts';
import type { CheckStatus, Problem } from '../core/check.ts';
import type { Evidence, Finding, Severity, TextEdit } from '../core/finding.ts';
import type { Operation, Plan } from '../core/plan/plan.ts';
import type { CheckReport, SourceMention, Unmatched } from '../core/report.ts';
import { redact } from '../core/secrets/redact.ts';
import { hasUnknownSecret } from '../core/secrets/unknown.ts';
import { UNPRINTABLE, unicodeEscape } from './printable.ts';
import { dayOf } from './wording.ts';

const UNPRINTABLE_IN_LINE = new RegExp(`(?!\\n)(?:${UNPRINTABLE.source})`, UNPRINTABLE.flags);

export interface EvidenceJson {
  text: string;
  /** The full id. */
  commit?: string;
  /** The commit's time, in ISO form. */
  date?: string;
  /** The first line of the commit's message. */
  subject?: string;
  /** With `--staged` or `--since`, where the change did it. A file that is gone has no line. */
  file?: string;
  line?: number;
}

export interface FindingJson {
  /** Survives edits elsewhere in the file. */
  id: string;
  check: string;
  severity: Severity;
  /** Relative to the root, with forward slashes. */
  file: string;
  line: number;
  column: number;
  /** The first place after the marked text. A finding about a whole file or line has none. */
  endLine?: number;
  endColumn?: number;
  /** The text as it stands in the file. */
  subject: string;
  message: string;
  evidence: EvidenceJson[];
  /** What should stand in the subject's place. */
  suggestion?: string;
  fix?: 'safe' | 'review';
  /** The whole fix, if it only replaces text. */
  edits?: TextEdit[];
  /** Shared by all findings with one cause, such as a moved folder. */
  cause?: string;
}

export interface ReportJson {
  checks: CheckStatus[];
  findings: FindingJson[];
  /** Files that could not be examined. */
  problems: Problem[];
  /** Sentences about anything that makes the result less complete, such as a shallow clone. */
  notes: string[];
  result: {
    filesChecked: number;
    referencesChecked: number;
    hidden: number;
    /** Findings that the baseline accepts. */
    accepted: number;
    /** Findings that a comment or an entry of `ignore` silences. */
    silenced: number;
    /** Entries of the baseline and of `ignore` that match nothing any more. */
    unmatched: Unmatched[];
    /** When source files were named: the instructions that speak of them. */
    mentions?: SourceMention[];
    [figure: string]: unknown;
  };
}

export interface OperationJson {
  op: Operation['op'];
  path: string;
  to?: string;
}

export function reportJson(report: CheckReport): ReportJson {
  const { checks, findings, problems, notes, filesChecked, referencesChecked, hidden } = report;
  const { accepted = 0, silenced = 0, unmatched = [], mentions } = report;
  return {
    checks,
    findings: findings.map(findingJson),
    problems,
    notes,
    result: { filesChecked, referencesChecked, hidden, accepted, silenced, unmatched, mentions, ...report.figures },
  };
}

export function findingJson(finding: Finding): FindingJson {
  const { id, check, severity, file, line, column, endLine, endColumn, subject, message, suggestion, cause } = finding;
  const evidence = finding.evidence.map(evidenceJson);
  const fix = finding.fix?.safety;
  const place = { file, line, column, endLine, endColumn };
  return { id, check, severity, ...place, subject, message, evidence, suggestion, fix, edits: editsOf(finding), cause };
}

/** All or none: a masked edit would write its mask into the file, and half a fix is worse than none. */
export function editsOf({ fix }: Pick<Finding, 'fix'>): TextEdit[] | undefined {
  const isSecret = (text: string): boolean => redact(text) !== text || hasUnknownSecret(text);
  return fix?.edits?.some(({ file, text }) => isSecret(file) || isSecret(text)) ? undefined : fix?.edits;
}

function evidenceJson({ text, commit, place }: Evidence): EvidenceJson {
  if (!commit) return { text, ...place };
  const date = new Date(commit.time * 1000).toJSON();
  return { text: `${text} on ${dayOf(commit)}`, commit: commit.id, date, subject: commit.subject, ...place };
}

export function planJson(plan: Plan): OperationJson[] {
  return plan.operations.map((operation) => ({
    op: operation.op,
    path: shown(operation),
    ...('to' in operation && { to: shown(operation.to) }),
  }));
}

/** The one object that a command prints. */
export function printJson(body: object): string {
  return serialize({ version: 1, ...body });
}

/** The same object for a caller of the library. */
export function asJson<Body extends object>(body: Body): Body & { version: 1 } {
  return JSON.parse(printJson(body));
}

/** Redacts every string, and escapes what JSON allows but a terminal would obey. */
export function serialize(value: object): string {
  const json = JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? redact(item) : item), 2);
  return `${json.replace(UNPRINTABLE_IN_LINE, unicodeEscape)}\n`;
}
