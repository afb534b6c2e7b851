import { compareText, groupBy } from '../../../core/collections.ts';
import type { Facts } from './facts.ts';

const LONGEST_DESCRIPTION = 60;

/** The managed skills that a host may offer, by category. */
export function indexLines({ skills }: Facts): string[] {
  const offered = skills.filter(
    ({ isManaged, tokens, aliases }) => isManaged && tokens > 0 && aliases.some(({ host }) => host),
  );
  return [...groupBy(offered, ({ category }) => category)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([category, own]) => [
      `${category}:`,
      ...own.map(
        ({ name, layer, description }) =>
          `- ${name} (${layer}): ${[...description].slice(0, LONGEST_DESCRIPTION).join('')}`,
      ),
    ]);
}
