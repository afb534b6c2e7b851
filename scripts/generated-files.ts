import * as z from 'zod';
import type { Check, Need } from '../src/core/check.ts';
import { settingsSchema } from '../src/core/policy/schema.ts';
import { loadChecks } from '../src/doors/checks.ts';
import { commandReference } from './command-reference.ts';

const NEEDS: Record<Need, string> = { history: 'git history', 'working-tree': 'a working tree' };

/** Content by path, for the committed files that are made from the source. */
export async function generatedFiles(): Promise<Record<string, string>> {
  const checks = await loadChecks();
  const schema = z.toJSONSchema(settingsSchema(checks.map(({ id }) => id)), { target: 'draft-7' });
  return {
    'docs/reference/checks.md': checkReference(checks),
    'docs/reference/commands.md': commandReference(),
    'schema/harness-gc.schema.json': `${JSON.stringify(schema, null, 2)}\n`,
  };
}

function checkReference(checks: Check[]): string {
  const rows = checks.map(
    ({ id, category, summary }) => `| [\`${id}\`](#${id}) | ${category} | ${summary.replaceAll('|', '\\|')} |`,
  );
  const parts = [
    '<!-- Generated from the checks in src by `npm run generate`. Do not edit. -->',
    '# Checks',
    '`harness-gc explain CHECK` prints the same text. `--only` and `--skip` take ids and categories.\n' +
      'To silence a finding or change its severity, see [Configuration](configuration.md).',
    ['| Check | Category | Finds |', '|---|---|---|', ...rows].join('\n'),
    ...checks.flatMap(sectionOf),
  ];
  return `${parts.join('\n\n')}\n`;
}

function sectionOf({ id, summary, needs, explanation }: Check): string[] {
  const needed = needs.length > 0 ? ` Needs ${needs.map((need) => NEEDS[need]).join(' and ')}.` : '';
  return [`## ${id}`, summary + needed, explanation.trim()];
}
