import { printJson } from '../../report/json.ts';
import { printable } from '../../report/printable.ts';
import type { Outcome } from './command.ts';

/** `json` gets its `version` here. Both forms are redacted and escaped, so they can hold users' text as it is. */
export function plainOutcome({ json, lines }: { json: object; lines: string[] }): Outcome {
  return {
    status: 'done',
    render: (format) => (format === 'json' ? printJson(json) : lines.map((line) => `${printable(line)}\n`).join('')),
  };
}
