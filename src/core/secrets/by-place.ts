import { maskFor } from './find.ts';
import { isReference } from './harmless.ts';

/** The first group leads up to the value. These would be too loose for a finding, but a push cannot be taken back. */
const SETTINGS = [
  /(--[\w-]{0,30}(?:password|token|secret|api-?key)["'],\s{0,80}["'])([^\s"']{1,200})/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]?["']?[^\s:"']{1,100}:)([^\s"']{1,200})/g,
  /(\b(?:mysql\w{0,6}|mariadb)\b[^\n]{0,200}? -p["']?|\bsshpass -p ?["']?)([^\s"']{1,200})/g,
  /((?:pass(?:word|wd|phrase)|secret|token|api[-_]?key): *[|>][+-]?\r?\n[ \t]{1,40})([^\r\n]{1,500})/gi,
  /(\b(?:(?:api|access|secret|private|licen[cs]e)[-_ ]key|token|secret) ["'`]?)([0-9a-f]{32,128})\b/gi,
];

/** Masks credentials that only their place gives away. */
export function redactByPlace(text: string): string {
  return SETTINGS.reduce(
    (rest, pattern) =>
      rest.replace(pattern, (whole, lead: string, value: string) =>
        isReference(value) || value.startsWith('[REDACTED:') ? whole : lead + maskFor('named-value'),
      ),
    text,
  );
}
