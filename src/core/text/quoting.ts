import { redact } from '../secrets/redact.ts';
import { cutTo, oneLine } from './phrases.ts';

/** Somebody's text for a message: redacted, on one line, and cut. */
export function shortened(text: string, most: number): string {
  return cutTo(oneLine(redact(text)), most);
}

export function quoted(text: string, most = 100): string {
  return `"${shortened(text, most)}"`;
}
