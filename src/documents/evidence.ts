import type { Evidence } from '../core/finding.ts';
import type { Change, History } from '../core/history.ts';

/** `verb` is a past participle, such as "renamed". `file` is the file or folder to which it happened. */
export function changeEvidence(verb: string, { commit, isJudged }: Change, file?: string): Evidence {
  if (isJudged) return file === undefined ? { text: `${verb} in this change` } : { text: verb, place: { file } };
  return commit ? { text: verb, commit } : { text: `${verb}, not yet committed` };
}

/** For something that history does not show to have gone. Only a whole history can say "never". */
export async function neverEvidence(history: History, text = 'no commit ever had it'): Promise<Evidence> {
  const isWhole = (await history.gap()) === undefined;
  return { text: isWhole ? text : 'history is not here to say whether it once existed' };
}
