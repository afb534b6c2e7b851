import * as z from 'zod';
import { SEVERITIES } from '../finding.ts';
import { type CodeSettings, codeSchema } from './code-schema.ts';
import { DEFAULT_POLICY, type IgnoreEntry, type LayerPolicy, type Policy } from './policy.ts';

import { skillsSchema } from './user-schema.ts';

export const POLICY_VERSION = 1;
const LEVELS = [...SEVERITIES, 'off'] as const;

export interface Settings extends CodeSettings {
  ignore?: IgnoreEntry[];
  severity?: Partial<Record<string, (typeof LEVELS)[number]>>;
  budget?: Policy['budget'];
  limits?: Partial<Policy['limits']>;
  reflections?: { index?: string };
  skills?: Partial<LayerPolicy>;
}

// A longer file would not fit in one JavaScript string.
const MOST_FILE_BYTES = 500 * 1024 * 1024;

export function versionSchema(): z.ZodType {
  return z
    .literal(POLICY_VERSION, { error: String(POLICY_VERSION) })
    .optional()
    .describe('The version of this format.');
}

/** Each `error` completes the sentence "this value must be …". */
export function settingsSchema(checkIds: string[]): z.ZodType<Settings> {
  const pattern = z.string({ error: 'a pattern of 1 to 1000 characters' }).max(1000).regex(/\S/);
  const rule = z
    .strictObject({
      file: pattern.optional().describe('Only in files that match this pattern.'),
      subject: pattern.optional().describe('Only findings about this text. "*" stands for anything.'),
      check: z.enum(checkIds).optional().describe('Only findings of this check.'),
      reason: z.string({ error: 'a string' }).optional().describe('Why, for whoever reads this file.'),
      fingerprint: z
        .string({ error: 'as "harness-gc ignore" wrote it, such as "9c41e0-3fa1c2"' })
        .regex(/^[\da-f]{6}-[\da-f]{6}(?:-\d+)?$/)
        .optional()
        .describe('Written by "harness-gc ignore": only that one finding, wherever its text moves.'),
    })
    .refine(({ file, subject, check }) => (file ?? subject ?? check) !== undefined, {
      error: 'an object with "file", "subject" or "check"',
    })
    .refine(
      ({ file, check, fingerprint }) => fingerprint === undefined || (file !== undefined && check !== undefined),
      {
        error: 'an object with "file" and "check", since it has a "fingerprint"',
      },
    )
    .meta({ minProperties: 1 });
  const level = z.enum(LEVELS).optional();

  return z
    .strictObject(
      {
        $schema: z.string({ error: 'a string' }).optional().describe('Where an editor finds this schema.'),
        version: versionSchema(),
        ignore: z
          .array(z.union([pattern, rule], { error: 'a pattern, or an object with "file", "subject" or "check"' }), {
            error: 'a list, such as ["vendor/"]',
          })
          .optional()
          .describe('Files to leave out, as in .gitignore, or findings to silence by file, subject and check.'),
        severity: z
          .strictObject(Object.fromEntries(checkIds.map((id) => [id, level])), {
            error: 'an object, such as {"stale-path": "warning"}',
          })
          .optional()
          .describe('The severity of all findings of a check, or "off".'),
        budget: z
          .strictObject(
            {
              startTokens: z
                .int({ error: 'a whole number from 1, such as 8000' })
                .min(1)
                .optional()
                .describe('The most tokens, as estimated, that any host in use may load at every start.'),
            },
            { error: 'an object, such as {"startTokens": 8000}' },
          )
          .optional(),
        limits: z
          .strictObject(
            {
              maxFileBytes: z
                .int({ error: `a whole number from 1 to ${MOST_FILE_BYTES}` })
                .min(1)
                .max(MOST_FILE_BYTES)
                .optional()
                .meta({ description: 'The largest file that is read.', default: DEFAULT_POLICY.limits.maxFileBytes }),
              historyBytes: z.int({ error: 'a whole number from 1' }).min(1).optional().meta({
                description: 'How much old code is searched for the definition of a name that is gone.',
                default: DEFAULT_POLICY.limits.historyBytes,
              }),
              networkSeconds: z.number({ error: 'a number from 0.1 to 600' }).min(0.1).max(600).optional().meta({
                description: 'How long a registry or GitHub may take to answer.',
                default: DEFAULT_POLICY.limits.networkSeconds,
              }),
              commandSeconds: z.number({ error: 'a number from 0.1 to 86400' }).min(0.1).max(86_400).optional().meta({
                description: "How long a rule's command or agent may run.",
                default: DEFAULT_POLICY.limits.commandSeconds,
              }),
              commandOutputBytes: z
                .int({ error: `a whole number from 1 to ${MOST_FILE_BYTES}` })
                .min(1)
                .max(MOST_FILE_BYTES)
                .optional()
                .meta({
                  description: "How much a rule's command or agent may print.",
                  default: DEFAULT_POLICY.limits.commandOutputBytes,
                }),
            },
            { error: 'an object, such as {"maxFileBytes": 20000000}' },
          )
          .optional(),
        ...codeSchema(pattern),
        skills: skillsSchema(DEFAULT_POLICY.skills.project),
        reflections: z
          .strictObject(
            {
              index: z
                .string({ error: 'the path of a Markdown file in the project, such as "docs/topics.md"' })
                .regex(
                  /^(?![~/])(?!(?:.*\/)?\.{1,2}\/)(?!reflections\/(?:active|archive)\/|REFLECTION_LOG\.md$)(?:[^/\\:]+\/)*[^/\\:]+\.md$/,
                )
                .optional()
                .meta({
                  description: 'The file that lists the topics of the reflection log.',
                  default: DEFAULT_POLICY.reflections.index,
                }),
            },
            { error: 'an object, such as {"index": "docs/topics.md"}' },
          )
          .optional(),
      },
      { error: 'an object, such as {"ignore": ["vendor/"]}' },
    )
    .meta({ title: 'harness-gc.json', allowComments: true, allowTrailingCommas: true });
}

/** The keys that the object at a place in the file can have. */
export function keysAt(schema: unknown, path: readonly PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (!(schema instanceof z.ZodObject)) return [];
  return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
}
