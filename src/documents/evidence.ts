import type { Evidence } from '../core/finding.ts';
import type { Change } from '../core/history.ts';

/** `verb` is a past participle, such as "renamed". */
export function changeEvidence(verb: string, { commit }: Change): Evidence {
  return commit ? { text: verb, commit } : { text: `${verb}, not yet committed` };
}

export function neverEvidence(hasHistory: boolean): Evidence {
  return { text: hasHistory ? 'no commit ever had it' : 'it is not there now, and history is not here to say why' };
}
