import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { quoted } from '../../../core/text/quoting.ts';
import { placeOf } from '../../../documents/edit.ts';
import { harnessOf } from '../../../documents/harness.ts';
import { Reader } from '../../../documents/reader.ts';
import type { Examined } from '../../../documents/scope.ts';
import { fieldIn } from '../../../formats/harness-md/fields.ts';
import { missingTools } from '../checks/missing-tool.ts';

const ON_SECRETS = /\bsecrets?\b|gitleaks|trufflehog/i;

/** The part of `missing-tool` that is about the secret scanner, and whether a constraint still demands one. */
export async function scannerFaults(context: CheckContext): Promise<Examined> {
  const reader = new Reader(context);
  const harness = await harnessOf(context, reader);
  if (!harness) return { observations: [], files: [], problems: reader.problems };
  const missing = (await missingTools(context)).observations.filter(({ message }) => ON_SECRETS.test(message));
  const unenforced = harness.items.flatMap(({ kind, isLive, name, fields }): Observation[] => {
    const field = fieldIn(fields, 'enforcement');
    if (
      kind !== 'constraint' ||
      !isLive ||
      !/^no secrets\b/i.test(name) ||
      !field ||
      /deterministic/i.test(field.value)
    )
      return [];
    const evidence = [{ text: `its enforcement is ${quoted(field.value, 40)}, and should be deterministic` }];
    return [
      {
        severity: 'warning',
        ...placeOf(harness.file, field),
        message: `no scanner enforces the constraint "${name}"`,
        evidence,
      },
    ];
  });
  return { observations: [...missing, ...unenforced], files: [harness.file.path], problems: [] };
}
