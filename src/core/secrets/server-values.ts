import { maskFor } from './find.ts';

const NAME = '(?:env|environment|(?:http_)?headers)';
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`;
/** An object of JSON, or an inline table of TOML. */
const INLINE = new RegExp(String.raw`(\b${NAME}"?\s*[:=]\s*\{)((?:${STRING}|[^}"']|['"])*)`, 'g');
const TABLE = new RegExp(String.raw`(^[ \t]*\[.*\.${NAME}\].*\n)((?:(?![ \t]*\[).*\n?)*)`, 'gm');
const DOTTED = new RegExp(String.raw`(^[ \t]*${NAME}\.)(.*)`, 'gm');
const PAIR = new RegExp(String.raw`((?:${STRING}|(?<![\w-])[\w-]+)\s*[:=]\s*)(?:${STRING}|[\w.-]+)`, 'g');

/** Masks every value under `env` and `headers` in a settings file, whatever it looks like. Lines keep their numbers. */
export function withoutServerValues(text: string): string {
  const masked = (_: string, opening: string, body: string): string =>
    opening + body.replace(PAIR, `$1"${maskFor('value')}"`);
  return text.replace(INLINE, masked).replace(TABLE, masked).replace(DOTTED, masked);
}
