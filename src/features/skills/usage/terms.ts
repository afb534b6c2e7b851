import type { CheckContext } from '../../../core/check.ts';
import type { Reader } from '../../../documents/reader.ts';
import { entriesOf, valueAt } from '../../../formats/data.ts';
import type { Facts, Layer, Terms } from './facts.ts';

/** From the weakest. */
export const CLAUDE_SETTINGS = ['~/.claude/settings.json', '.claude/settings.json', '.claude/settings.local.json'];

export interface HostSettings extends Pick<Facts, 'terms' | 'hasAutoHarness' | 'notes'> {
  /** Claude Code's `skillOverrides`. */
  overrides: Map<string, unknown>;
}

/** The policy, and over it AutoHarness's variables, from the shell or from Claude Code's settings. */
export async function hostSettingsOf(
  { policy }: CheckContext,
  env: NodeJS.ProcessEnv,
  reader: Reader,
): Promise<HostSettings> {
  const settings = await Promise.all(CLAUDE_SETTINGS.map((path) => reader.data(path)));
  const merged = (key: string, files = settings): Map<string, unknown> =>
    new Map(files.flatMap((data) => entriesOf(valueAt(data, key))));
  const notes: string[] = [];
  const termsOf = (layer: Layer): Terms => {
    // No repository has a say over the skills in the user's home.
    const variables = merged('env', layer === 'global' ? settings.slice(0, 1) : settings);
    const variable = (name: string): string =>
      String(env[`AUTOHARNESS_${name}`] ?? variables.get(`AUTOHARNESS_${name}`) ?? '').trim();
    const limit = (key: 'maturity' | 'capacity'): number => {
      const name = `${key}_${layer}`.toUpperCase();
      const [written, usual] = [variable(name), policy.skills[layer][key]];
      if (/^0*[1-9]\d*$/.test(written)) return Number(written);
      if (written !== '') notes.push(`AUTOHARNESS_${name} is no whole number from 1, so ${usual} applies.`);
      return usual;
    };
    return {
      maturity: limit('maturity'),
      capacity: limit('capacity'),
      isReviewSuspended: variable('GRADUATION_SUSPENDED') === '1',
    };
  };
  return {
    terms: { project: termsOf('project'), global: termsOf('global') },
    hasAutoHarness: [...merged('enabledPlugins')].some(
      ([name, isOn]) => /^autoharness(?:@|$)/i.test(name) && isOn === true,
    ),
    overrides: merged('skillOverrides'),
    notes,
  };
}
