import { answerSchema, listOf, objectOf, TEXT, TEXT_OR_NULL } from '../../../system/agents/schema.ts';

const COUNT = { type: 'integer' };
const FACT = {
  anyOf: [
    objectOf({ has: TEXT, in: TEXT }),
    objectOf({ lacks: TEXT, in: TEXT }),
    objectOf({ paths: TEXT, count: COUNT }),
    objectOf({ lines: TEXT, in: TEXT, count: COUNT }),
  ],
};

export const ANSWER_SCHEMA = answerSchema(
  'passages',
  objectOf({
    id: TEXT,
    findings: listOf(objectOf({ quote: TEXT, message: TEXT, replacement: TEXT_OR_NULL, facts: listOf(FACT) })),
    witnesses: listOf(objectOf({ quote: TEXT, fact: FACT })),
  }),
);
