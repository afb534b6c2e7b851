import * as z from 'zod';
import { type LayerPolicy, type TranscriptPolicy, UNATTENDED, type Unattended } from './policy.ts';

export interface UserSettings {
  skills?: Partial<LayerPolicy>;
  unattended?: Unattended[];
  transcripts?: TranscriptPolicy;
}

export function skillsSchema({ maturity, capacity }: LayerPolicy): z.ZodType<Partial<LayerPolicy> | undefined> {
  const count = z.int({ error: 'a whole number from 1' }).min(1).optional();
  const names = z.array(z.string({ error: "a skill's name" }), { error: 'a list of names' }).optional();
  return z
    .strictObject(
      {
        maturity: count.meta({
          description: 'In how many requests a skill is offered before it is judged.',
          default: maturity,
        }),
        capacity: count.meta({ description: 'How many managed skills in use there is room for.', default: capacity }),
        pinned: names.describe('Skills that stay, however little they are used.'),
        adopted: names.describe('Skills that were written by hand, and may be archived like learned ones.'),
      },
      { error: 'an object, such as {"maturity": 200}' },
    )
    .optional();
}

/** What only the user can say. No repository's file has these keys. */
export function userSchema(defaults: LayerPolicy, version: z.ZodType): z.ZodType<UserSettings> {
  const limit = z
    .strictObject(
      { maxAgeDays: z.number({ error: 'a number above 0' }).positive() },
      { error: 'an object, such as {"maxAgeDays": 90}' },
    )
    .optional();
  const pins = z.array(z.string({ error: "a session's id" }).min(8), { error: 'a list of session ids' }).optional();
  return z.strictObject(
    {
      version,
      transcripts: z
        .strictObject(
          { claude: limit, codex: limit, pins },
          { error: 'an object, such as {"codex": {"maxAgeDays": 90}}' },
        )
        .optional(),
      skills: skillsSchema(defaults),
      unattended: z.array(z.enum(UNATTENDED), { error: `a list of: ${UNATTENDED.join(', ')}` }).optional(),
    },
    { error: 'an object, such as {"unattended": ["skills"]}' },
  );
}
