import { NAMING_STYLES, type NamingStyle } from '../../../core/naming.ts';
import { nameOf } from '../../../core/paths.ts';
import { wordsOfName } from '../../../documents/names.ts';

const SHAPES: Record<NamingStyle, RegExp> = {
  'kebab-case': /^[a-z][a-z\d]*(?:-[a-z\d]+)*$/,
  snake_case: /^[a-z][a-z\d]*(?:_[a-z\d]+)*$/,
  camelCase: /^[a-z][a-zA-Z\d]*$/,
  PascalCase: /^[A-Z][a-zA-Z\d]*$/,
};

const GO_PLATFORM = /(?:_(?:linux|darwin|windows|unix|\w{0,4}bsd|js|wasm|android|ios|other|amd64|arm|arm64|386))+$/;

/** The part of a name that its author chose. Undefined where a tool, a number or a language code dictates it. */
export function chosenPartOf(path: string): string | undefined {
  const [stem = ''] = nameOf(path).split('.');
  const plain = stem.replace(/^_+|^test_|_(?:test|spec)$/g, '');
  const chosen = path.endsWith('.go') ? plain.replace(GO_PLATFORM, '') : plain;
  return /^[A-Za-z][\w-]*$/.test(chosen) &&
    !/^[A-Z\d_]+$|_$|^[a-z]{2}[-_][A-Z]\w{1,3}$|^(?:index|main|App|Gruntfile)$/.test(chosen)
    ? chosen
    : undefined;
}

/** One lower-case word fits three. */
export function stylesOf(name: string): NamingStyle[] {
  return NAMING_STYLES.filter((style) => SHAPES[style].test(name));
}

export function inStyle(name: string, style: NamingStyle): string {
  const words = wordsOfName(name.replace(/([A-Z]+)([A-Z][a-z])/g, '$1 $2'));
  if (style === 'kebab-case' || style === 'snake_case') return words.join(style === 'kebab-case' ? '-' : '_');
  return words
    .map((word, at) => (at === 0 && style === 'camelCase' ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join('');
}

/** The styles that a sentence names, however it spells them. */
export function stylesNamedIn(text: string): NamingStyle[] {
  return NAMING_STYLES.filter((style) => new RegExp(`${style.replace(/[-_]?case$/i, '')}[-_ ]?case`, 'i').test(text));
}
