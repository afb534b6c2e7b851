import * as z from 'zod/mini';

const bytes = z.pipe(
  z.base64(),
  z.transform((text): Uint8Array => Buffer.from(text, 'base64')),
);
const count = z.int().check(z.minimum(0));
/** Without the set-id bits, which no plan has a reason to give. */
const mode = count.check(z.maximum(0o777));
const mayHaveGrown = z.optional(z.boolean());
const where = { root: z.string(), path: z.string().check(z.regex(/^[^\0]*$/)) };
const place = z.strictObject(where);
const from = z.optional(z.array(where.path));
const edit = z.strictObject({ offset: count, expected: bytes, replacement: bytes });

const operation = z.union([
  z.strictObject({ ...where, op: z.literal('create'), link: where.path }),
  z.strictObject({ ...where, op: z.literal('create'), content: bytes, mode: z.optional(mode), from }),
  z.strictObject({
    ...where,
    op: z.literal('edit'),
    edits: z.array(edit),
    cuts: z.optional(z.array(count)),
    mayHaveGrown,
    from,
  }),
  z.strictObject({ ...where, op: z.literal('append'), content: bytes, from }),
  z.strictObject({ ...where, op: z.literal('copy'), to: place }),
  z.strictObject({ ...where, op: z.literal('move'), to: place }),
  z.strictObject({ ...where, op: z.literal('remove') }),
  z.strictObject({ ...where, op: z.literal('chmod'), mode }),
]);

const input = z.discriminatedUnion('state', [
  z.strictObject({ ...where, state: z.literal('absent') }),
  z.strictObject({ ...where, state: z.literal('present') }),
  z.strictObject({ ...where, state: z.literal('listing'), sha256: z.string() }),
  z.strictObject({ ...where, state: z.literal('link'), target: z.string() }),
  z.strictObject({ ...where, state: z.literal('content'), sha256: z.string(), size: count, mayHaveGrown }),
]);

/** Strict throughout: a key that this version does not know may be a condition that it would fail to check. */
export const savedPlanSchema = z.strictObject({
  format: z.string(),
  version: z.number(),
  project: z.string(),
  summary: z.optional(z.string()),
  now: z.optional(z.iso.datetime()),
  attestation: z.optional(z.strictObject({ harness: where.path, payload: z.record(z.string(), z.unknown()) })),
  plan: z.strictObject({ operations: z.array(operation), inputs: z.array(input), locks: z.array(place) }),
});
