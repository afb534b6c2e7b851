import * as z from 'zod';
import { withheldIfUnsafe } from '../../core/secrets/unknown.ts';
import { executePlan, recoverRuns } from '../../engine/apply.ts';
import { checkScope, execute } from '../../engine/options.ts';
import { loadReview } from '../../features/review/index.ts';
import { Bounds, bytesOf, cutSchema } from './bounds.ts';
import { optionsOf } from './check-tools.ts';
import { CHANGES, READS, type Toolbox } from './toolbox.ts';

/** With the brief's own words, this stays within what Claude Code and Codex show of one result. */
const MOST_TOKENS = 4000;
const MOST_BRIEF_BYTES = 30_000;
/** For its place, which the result gives twice. */
const TOKENS_PER_PASSAGE = 60;

const paths = checkScope.shape.paths;
const reviewed = z
  .object({ tokens: z.int(), of: z.int() })
  .optional()
  .describe('Of the text that loads at every start.');
const strings = z.array(z.string());
const objects = z.array(z.looseObject({}));

export function addReviewTools(toolbox: Toolbox): void {
  toolbox.add(
    'gc_review',
    {
      title: 'Get instructions to review',
      description:
        'Gives the next passages of the instructions that need reading against the code, as a brief. Carry the brief out, pass the answer to gc_answer, and call this again until it has no passages. Changes nothing.',
      inputSchema: z.strictObject({
        paths,
        budget: z
          .int()
          .min(1)
          .optional()
          .describe('Tokens of text, from all that agents load. By default, what loads at every start.'),
      }),
      outputSchema: z.object({
        passages: z.array(
          z.object({
            id: z.string(),
            file: z.string(),
            line: z.int(),
            lastLine: z.int(),
            tokens: z.int(),
            why: z.string(),
          }),
        ),
        brief: z.string(),
        more: z.int().describe('How many more passages are due after these.'),
        reviewed,
        notes: strings,
        cut: cutSchema.optional(),
      }),
      annotations: READS,
    },
    async ({ paths, budget }) => {
      const { briefOf, openReview, passageJson } = await loadReview();
      const { queue, problems, notes, reviewed } = await openReview({
        ...(await optionsOf(toolbox, { paths })),
        budget,
      });
      const fitting = queue.chosen.filter(({ tokens }) => tokens <= MOST_TOKENS);
      let room = MOST_TOKENS;
      const next = fitting.filter(({ tokens }) => {
        room -= tokens + TOKENS_PER_PASSAGE;
        return room + TOKENS_PER_PASSAGE >= 0;
      });
      // What is known of each passage makes the brief longer too.
      while (next.length > 1 && bytesOf([briefOf(next), next.map(passageJson)]) > MOST_BRIEF_BYTES) next.pop();
      const tooLong = queue.chosen
        .filter(({ tokens }) => tokens > MOST_TOKENS)
        .map(
          ({ document, line }) =>
            `${document.path}:${line} is too long for one result. \`harness-gc review --format prompt\` has it.`,
        );
      return {
        passages: next.map(passageJson),
        brief: next.length > 0 ? briefOf(next) : '',
        more: fitting.length - next.length,
        reviewed,
        notes: [...problems.map(({ message, hint }) => `${message} ${hint}`), ...tooLong, ...notes].slice(0, 10),
      };
    },
  );

  toolbox.add(
    'gc_answer',
    {
      title: 'Hand in a review',
      description:
        'Verifies the answer to the brief of gc_review, and with execute records it in .harness-gc/reviews, so that every later check tests it. Says what it dropped; answer such a passage again, whole, to correct it.',
      inputSchema: z.strictObject({
        passages: z
          .array(z.looseObject({ id: z.string(), findings: objects.optional(), witnesses: objects.optional() }))
          .describe('As the brief says.'),
        obstacle: z.string().nullish().describe("What kept you from reading the project's files, if anything did."),
        paths: paths.describe('Those that gc_review was given.'),
        execute,
      }),
      outputSchema: z.object({
        executed: z.boolean(),
        runId: z.string().optional().describe('What gc_undo takes.'),
        accepted: z.int(),
        recorded: z.object({ passages: z.int(), findings: z.int(), witnesses: z.int() }),
        dropped: z.array(z.object({ passage: z.string(), quote: z.string().optional(), reason: z.string() })),
        findings: z.array(z.object({ id: z.string(), file: z.string(), line: z.int(), message: z.string() })),
        reviewed,
        notes: strings,
        cut: cutSchema,
      }),
      annotations: CHANGES,
    },
    async (input, signal) => {
      const { acceptedOf, acceptedPhrase, itemsIn, openReview, recordReview, verifyAnswer } = await loadReview();
      const { root, options } = toolbox;
      const items = itemsIn('The answer', input, 'passages');
      const recovered = input.execute ? await recoverRuns({ root, env: options.env }) : undefined;
      const review = await openReview(await optionsOf(toolbox, { paths: input.paths }));
      const recorded = await recordReview(review, await verifyAnswer(review.project.context, review.queue.all, items));
      const counts = acceptedOf(recorded);
      const { plan } = recorded;
      const label = { command: 'review', summary: `Reviewed ${acceptedPhrase(counts)}` };
      const done =
        input.execute && plan.operations.length > 0
          ? await executePlan({ ...options, ...label, root, plan, signal })
          : undefined;
      const bounds = new Bounds();
      const findings = recorded.findings
        .map(withheldIfUnsafe)
        .map(({ id, file, line, message }) => ({ id, file, line, message }));
      return {
        executed: done !== undefined,
        runId: done?.runId,
        reviewed: recorded.reviewed,
        accepted: counts.findings + counts.witnesses,
        recorded: counts,
        findings: bounds.take(findings, 'findings', 'gc_check lists them.', 50),
        dropped: bounds.take(recorded.dropped, 'dropped items', '', 30),
        notes: [
          ...review.problems.map(({ message, hint }) => `${message} ${hint}`),
          ...(recovered?.notes ?? []),
          ...(done?.notes ?? []),
        ],
        cut: bounds.cut,
      };
    },
  );
}
