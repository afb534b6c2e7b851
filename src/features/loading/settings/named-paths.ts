import { fateOf } from '../../../claims/paths/fate.ts';
import type { CheckContext } from '../../../core/check.ts';
import type { Observation } from '../../../core/finding.ts';
import { HOME, isInside, joinPath, relativePath } from '../../../core/paths.ts';
import { isIgnored } from '../../../core/snapshot/ignore-rules.ts';
import { locate } from '../../../core/snapshot/locate.ts';
import { textFix } from '../../../documents/edit.ts';
import { neverEvidence } from '../../../documents/evidence.ts';
import { listOf, valueAt } from '../../../formats/data.ts';
import { findText, type KeyPath } from '../../../formats/data-places.ts';
import { type ConfigFile, labelOf, placeOfText } from './config-file.ts';

/** A file or folder that a setting tells its host to load. */
export interface NamedPath {
  keys: KeyPath;
  written: string;
  /** Where a relative path starts. */
  folder: string;
  /** What the host does without it. */
  effect: string;
}

/** The string at these keys, or each string of the list there. */
export function stringsAt(holder: unknown, keys: string[], before: KeyPath = []): { keys: KeyPath; written: string }[] {
  const value = valueAt(holder, ...keys);
  if (typeof value === 'string') return [{ keys: [...before, ...keys], written: value }];
  return listOf(value).flatMap((written, at) =>
    typeof written === 'string' ? [{ keys: [...before, ...keys, at], written }] : [],
  );
}

export async function missingPath(
  context: CheckContext,
  config: ConfigFile,
  named: NamedPath,
): Promise<Observation | undefined> {
  const { snapshot } = context;
  const { keys, written, folder, effect } = named;
  const path = /^(?:[/~$]|\w+:)/.test(written) ? undefined : joinPath(folder, written);
  if (path === undefined || isInside(path, HOME) || locate(snapshot, path)) return undefined;
  const fate = await fateOf(context, path, { file: config.file.path, as: written });
  const heir = fate?.successor;
  // What git ignores is built, or is one person's own.
  if (!heir && (await isIgnored(snapshot, path, !/\.\w+$/.test(path)))) return undefined;
  const lead = written.startsWith('./') ? './' : '';
  const meant =
    heir && isInside(heir.path, folder)
      ? `${lead}${relativePath(folder, heir.path)}${written.endsWith('/') ? '/' : ''}`
      : undefined;
  const span = meant && /^[\w./@+-]+$/.test(meant) ? await findText(config.file, keys, written) : undefined;
  return {
    severity: 'error',
    ...(await placeOfText(config, keys)),
    subject: written,
    message: `${labelOf(keys)} names ${path}, which ${heir ? `is now ${heir.path}` : fate ? 'is gone' : 'does not exist'}, so ${effect}`,
    evidence: fate?.evidence ?? [await neverEvidence(context.history)],
    suggestion: meant,
    fix:
      span && meant && heir
        ? textFix(config.file, [{ span, text: meant }], heir.verified, [
            { path, state: 'absent' },
            { path: heir.path, state: 'present' },
          ])
        : undefined,
  };
}
