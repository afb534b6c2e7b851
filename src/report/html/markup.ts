import { textOrWithheld } from '../../core/secrets/unknown.ts';
import { escapeUnprintable } from '../printable.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Text that is HTML already. Only `html` makes it from anything that a user wrote. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | Content[];

/** Every string that is put in is redacted and escaped, so no caller can forget to. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, at) => source + sourceOf(contents[at - 1]) + part));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (typeof content !== 'string') return typeof content === 'number' ? String(Math.round(content * 100) / 100) : '';
  return shownText(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** Users' text as the reader sees it. */
export function shownText(text: string): string {
  return escapeUnprintable(textOrWithheld(text));
}

export function figure(value: number): string {
  return value.toLocaleString('en-US');
}
