// Each reads the text of one kind of flag, or says what it must be.

import { InvalidArgumentError } from 'commander';
import { DAY_SECONDS } from '../../core/time.ts';

/** Takes a flag that is repeated, or a list with commas. An empty value is kept, so that it is refused later. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

/** An unset shell variable must not come to mean this folder. */
export function folder(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must name a folder');
  return text;
}

function numberThat(fits: (value: number) => boolean, kind: string): (text: string) => number {
  return (text) => {
    if (!/^\d*\.?\d+$/.test(text) || !fits(Number(text))) throw new InvalidArgumentError(`It must be ${kind}`);
    return Number(text);
  };
}

export const wholeNumber = numberThat(Number.isInteger, 'a whole number');
export const fromZero = numberThat(() => true, 'a number from 0');
export const aboveZero = numberThat((value) => value > 0, 'a number above 0');
export const seconds = numberThat(
  (value) => value > 0 && value <= DAY_SECONDS,
  `a number above 0, and at most ${DAY_SECONDS}`,
);
export const processes = numberThat((value) => Number.isInteger(value) && value < 1000, 'a whole number below 1000');
