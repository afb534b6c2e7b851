// Pieces of the JSON Schema that an agent answers by.

export const TEXT = { type: 'string' };
export const TEXT_OR_NULL = { type: ['string', 'null'] };

export interface AnswerSchema {
  required: string[];
}

/** Every key is required and no other allowed, as strict structured output demands. */
export function objectOf(properties: Record<string, object>): AnswerSchema {
  const schema = { type: 'object', additionalProperties: false, required: Object.keys(properties), properties };
  return schema;
}

export function listOf(items: object): object {
  return { type: 'array', items };
}

/** A list under one key, and a way to say "I could not look". */
export function answerSchema(key: string, item: object): AnswerSchema {
  const description = "Null, unless failing tools kept you from reading the project's files. Then, what went wrong.";
  return objectOf({ obstacle: { ...TEXT_OR_NULL, description }, [key]: listOf(item) });
}

export function listKeyOf({ required }: AnswerSchema): string {
  return required.at(-1) ?? '';
}
