import { ambiguityOf, leadingDay } from '../../../formats/dates.ts';

/** One thing that a Promoted line says, which must be true for its entry to be archived. */
export type Claim =
  | { kind: 'quote'; file: string; quote: string; section: string | undefined }
  /** The name with and without the remark that may follow it. */
  | { kind: 'constraint'; names: string[] }
  | { kind: 'superseded'; date: string }
  | { kind: 'closed' };

const TARGET = /(?:[\w.~/-]*\/)?(?:AGENTS|CLAUDE|HARNESS)\.md\b/gi;
/** Far beyond any real line. The patterns below are not linear. */
const LONGEST = 2000;
const QUOTE = /"([^"]*)"|“([^”]*)”/g;

/** The ways to read a line's value, of which one must hold in full; or why it cannot be read. */
export function readPromoted(value: string): Claim[][] | string {
  if (value.length > LONGEST) return `it is longer than ${LONGEST} characters`;
  const [, before = '', target = ''] = /^(.*?)\s*(?:→|->)\s*(.*)$/.exec(value) ?? [];
  if (!leadingDay(before) || target === '') return ambiguityOf(before) ?? 'it does not have the form "DATE → TARGET"';
  if (/^no promotion/i.test(target))
    return /^no promotion \(.*\w.*\)\.?$/i.test(target)
      ? [[{ kind: 'closed' }]]
      : 'a closing line must read "no promotion (REASON)"';
  if (/^aged-out/i.test(target))
    return /^aged-out, no promotion warranted\b/i.test(target)
      ? [[{ kind: 'closed' }]]
      : 'a closing line must read "aged-out, no promotion warranted"';
  if (/^superseded/i.test(target)) {
    const written = target.replace(/^superseded by /i, '');
    const date = leadingDay(written);
    return date ? [[{ kind: 'superseded', date }]] : (ambiguityOf(written) ?? 'it must read "superseded by DATE"');
  }
  const readings = [claimsIn(partsOf(target)), wholeName(target), outerQuote(target)].filter(
    (claims) => claims.length > 0,
  );
  return readings.length > 0 ? readings : 'it quotes nothing that could be verified';
}

/** Split at each ` + ` outside quotes. */
function partsOf(target: string): string[] {
  const parts = [''];
  for (const piece of target.match(/"[^"]*"|“[^”]*”| \+ |[\s\S]/g) ?? []) {
    if (piece === ' + ') parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

function claimsIn(parts: string[]): Claim[] {
  let file = 'AGENTS.md';
  return parts.flatMap((part): Claim[] => {
    const name = /^`?(?:\.claude\/)?HARNESS\.md`?:(.*)/i.exec(part)?.[1]?.trim();
    if (name !== undefined) {
      const bare = name.replace(/\s+(?:\([^()]*\)|[—–] .*)$/, '');
      return [{ kind: 'constraint', names: [name, bare].map((one) => one.replace(/^["“`](.*)["”`]$/, '$1')) }];
    }
    let from = 0;
    return [...part.matchAll(QUOTE)].map(({ 0: whole, 1: straight, 2: curly, index }) => {
      const lead = part.slice(from, index);
      from = index + whole.length;
      file = lead.match(TARGET)?.at(-1) ?? /[\w./-]+\.md\b/.exec(lead)?.[0] ?? file;
      const section = /\b[A-Z][A-Z_]{3,}\b/.exec(lead.replace(TARGET, ''))?.[0];
      return { kind: 'quote', file, quote: straight ?? curly ?? '', section };
    });
  });
}

/** A constraint's name may hold a ` + ` of its own. */
function wholeName(target: string): Claim[] {
  return claimsIn([target]).flatMap((claim) =>
    claim.kind === 'constraint' ? { ...claim, names: claim.names.slice(0, 1) } : [],
  );
}

/** A quote may hold quotes of its own. */
function outerQuote(target: string): Claim[] {
  const [first, ...others] = claimsIn([target]);
  const quote = /"(.*)"/.exec(target)?.[1];
  return first?.kind === 'quote' && others.length > 0 && quote !== undefined ? [{ ...first, quote }] : [];
}
