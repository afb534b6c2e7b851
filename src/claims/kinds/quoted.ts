import { extensionOf } from '../../core/paths.ts';
import { isCode, isSettings, roleOf } from '../../formats/source/definitions.ts';
import { isQuotedAlone, type Occurrence } from '../../formats/source/occurrences.ts';
import { keptClaims } from '../engine/kept-claims.ts';
import { inlineCodeOf, mentionAt } from '../symbols/mentions.ts';
import { firstFound, type NameKind } from '../symbols/name-kind.ts';
import { pathCalled, spellingsOf } from '../symbols/spellings.ts';

/** The fixed start of a route, as `/api/orders` in `GET /api/orders/{id}`. One word alone, as `/ship`, is more often a command. */
const ROUTE = /^(?:[A-Z]{3,6} +(?=\/)|(?=\/[\w-]+\/|\/[a-z\d]+_))((?:\/[a-z][\w-]*)+)(?:\/?|\/[{:<].*|\?.*)$/;
/** `nightly-build`, `order.paid`, `cart:cleared` and `@shop/billing`. */
const LABEL = /^["']?((?:@[a-z][\w-]*\/[a-z][\w-]*)|[a-z][a-z\d_]*(?:[-.:][a-z][a-z\d_]*)+)["']?$/;
const MESSAGE = /^["']?([A-Z][a-z]+(?:[,:]? [A-Za-z']+){2,12})[.!]?["']?$/;

/** A route, a label or a message that the code or its settings held as a string. */
export const quoted: NameKind = {
  mentionsIn: keptClaims('quoted strings', (document) =>
    inlineCodeOf(document.markdown).flatMap(({ block, code, text }) => {
      const name = text.length < 200 && (ROUTE.exec(text) ?? LABEL.exec(text) ?? MESSAGE.exec(text))?.[1];
      const isFile = name && extensionOf(name) !== '' && (isCode(name) || isSettings(name) || name.endsWith('.md'));
      return name && !isFile ? mentionAt(document, block, name, code.start + text.indexOf(name), code) : [];
    }),
  ),

  async homeOf(name, find, context) {
    if (name.includes(' ')) return find(name);
    // Code builds such a string from its parts: a router adds a prefix, and settings are nested.
    const last = name.split(/[/.:]/).at(-1) ?? name;
    if (!name.startsWith('/'))
      return (
        pathCalled(context, last) ??
        pathCalled(context, name) ??
        firstFound([name, ...spellingsOf(last)].map((one) => find(one)))
      );
    const endsRoute = ({ before }: Occurrence): boolean => {
      const start = /["'`}]([\w/-]*)$/.exec(before)?.[1];
      return start !== undefined && name.endsWith(start + last);
    };
    return pathCalled(context, last) ?? firstFound([find(name), find(last, endsRoute)]);
  },

  roleOf(occurrence, name) {
    const { path, before, after } = occurrence;
    if (!isCode(path))
      return /^(?:name|id) *[:=] *["']?$/.test(before) && /^["']?$/.test(after) ? 'constant' : undefined;
    if (/\b(?:from|import|require)\b/.test(before)) return undefined;
    const startsString =
      /["'`]$/.test(before) && (name.includes(' ') || (name.startsWith('/') && /^\/[{:<]/.test(after)));
    if (!isQuotedAlone(occurrence) && !startsString) return undefined;
    return /^\/| /.test(name) || roleOf(occurrence) !== 'use' ? 'string' : 'use';
  },

  limitsOf: () => ({ isNeverError: true }),
};
