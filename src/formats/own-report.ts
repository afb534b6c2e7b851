// How the reports of harness-gc start, once they are saved as files.

import { withPlainAscii } from './source/source-bytes.ts';

const HEAD_BYTES = 4096;
const OPENINGS = [
  /^\{\n {2}"version": 1,\n {2}"(?:checks|error|executed|result)": /,
  /^\{\n {2}"\$schema": "[^"]*sarif[^"]*",[^[]*\[[^[]*"name": "harness-gc"/,
  /^<!doctype html>\n(?:<.*\n){1,8}<title>.* · harness-gc<\/title>/,
  /^## harness-gc\n\n(?:No findings in|[\d,]+ (?:error|warning|info).* of) [\d,]+ files?(?: · .*)?\n/,
];
/** Plain text has no opening of its own. It starts with its first finding, in the long or the short form. */
const FIRST_FINDINGS = [
  /^(?:error|warning|info)\[[a-z-]+\]: (?:.*\n){1,4} +--> .* · id [0-9a-f]{16}\b/,
  /^[^\n:]+:\d+:\d+: (?:error|warning|info): .* \[[a-z-]+ [0-9a-f]{16}\]\n/,
];

export function hasReportOpening(text: string): boolean {
  return OPENINGS.some((opening) => opening.test(text));
}

/** A report quotes stale names, which must not pass for a use of them. A shell may have saved it with CRLF, or in UTF-16. */
export function isOwnReport(bytes: Uint8Array): boolean {
  const head = withPlainAscii(bytes.subarray(0, HEAD_BYTES))
    .toString()
    .replace(/^\ufeff|\r/g, '');
  return hasReportOpening(head) || FIRST_FINDINGS.some((finding) => finding.test(head));
}
