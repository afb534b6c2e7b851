import { nameOf } from '../../core/paths.ts';
import { parseRanges, type Range } from './ranges.ts';

/** A version that a manifest or toolchain file asks for. */
export interface Declared {
  /** A toolchain's name, such as `node`, or a package's, in lower case. */
  name: string;
  /** A `minimum` is enforced by the tool. A `pin` only chooses what to install. */
  role: 'minimum' | 'pin' | 'dependency';
  written: string;
  ranges: Range[];
}

export const VERSION_FILES =
  `package.json pnpm-workspace.yaml pyproject.toml requirements.txt requirements-dev.txt go.mod
  Cargo.toml .nvmrc .node-version .python-version .ruby-version .go-version .bun-version rust-toolchain rust-toolchain.toml
  .tool-versions mise.toml .mise.toml`.split(/\s+/);

const TOOL_NAMES: Record<string, string> = { nodejs: 'node', golang: 'go', nvmrc: 'node' };
const PYTHON_REQUIREMENT = /(?:^|["'])([A-Za-z][\w.-]*)(?:\[[\w, -]*\])?\s*\(?((?:[<>=~]=?|===)\s*\d[^"';#\n)]*)/gm;

/** By patterns, since old versions are read too, by the dozen, and need not be valid. */
export function readDeclared(path: string, text: string): Declared[] {
  const found: Declared[] = [];
  const add = (name: string, role: Declared['role'], written: string | undefined, bare: '=' | '^' | '>='): void => {
    const ranges = written === undefined ? [] : parseRanges(written, bare);
    const key = name.toLowerCase();
    if (written !== undefined && ranges.length > 0)
      found.push({
        name: Object.hasOwn(TOOL_NAMES, key) ? (TOOL_NAMES[key] ?? key) : key,
        role,
        written: written.trim(),
        ranges,
      });
  };
  const addAll = (source: string, pattern: RegExp, role: Declared['role'], bare: '=' | '^' | '>='): void => {
    for (const { 1: name = '', 2: written } of source.matchAll(pattern)) add(name, role, written, bare);
  };
  const sections = (pattern: RegExp): string => (text.match(pattern) ?? []).join('\n');
  const value = (key: string): string | undefined => new RegExp(`^${key}\\s*=\\s*["']([^"']+)`, 'm').exec(text)?.[1];
  const [PAIR, ASSIGNMENT] = [/"([^"]+)"\s*:\s*"([^"]+)"/g, /^([\w-]+)\s*=\s*(?:\{[^}\n]*?version\s*=\s*)?"([^"]+)"/gm];

  const name = nameOf(path);
  if (name === 'package.json') {
    addAll(sections(/"engines"\s*:\s*\{[^}]*/g), PAIR, 'minimum', '=');
    addAll(sections(/"volta"\s*:\s*\{[^}]*/g), PAIR, 'pin', '=');
    addAll(text, /"packageManager"\s*:\s*"(\w+)@([\d.]+)/g, 'pin', '=');
    addAll(
      sections(/"(?:(?:dev|peer|optional)D|d)ependencies"\s*:\s*\{[^}]*|"catalog"\s*:\s*\{[^}]*/g),
      PAIR,
      'dependency',
      '=',
    );
  } else if (name === 'pnpm-workspace.yaml') {
    addAll(
      sections(/^catalogs?:\n(?:(?:[ \t].*)?\n)*/gm),
      /^ +["']?([@\w./-]+)["']?: +["']?([\^~>=\d][^"'#\n]*)/gm,
      'dependency',
      '=',
    );
  } else if (name === 'pyproject.toml') {
    const poetry = sections(/^\[tool\.poetry\.[\w.-]*dependencies\]\n(?:(?!\[).*\n?)*/gm);
    add('python', 'minimum', value('requires-python') ?? /^python\s*=\s*"([^"]+)/m.exec(poetry)?.[1], '=');
    addAll(poetry.replace(/^python\s*=.*/m, ''), ASSIGNMENT, 'dependency', '=');
    addAll(
      text.replace(/^[ \t]*(?:#|requires\s*=).*/gm, ''),
      new RegExp(PYTHON_REQUIREMENT.source.replace('(?:^|["\'])', '["\']'), 'g'),
      'dependency',
      '=',
    );
  } else if (name.startsWith('requirements')) addAll(text, PYTHON_REQUIREMENT, 'dependency', '=');
  else if (name === 'go.mod') {
    add('go', 'minimum', /^go\s+(\S+)/m.exec(text)?.[1], '>=');
    for (const { 1: module = '', 2: version } of text.matchAll(
      /^(?:require)?[ \t]*(\S+\/\S+?)(?:\/v\d+)?\s+v([\d.]+)\s*$/gm,
    ))
      add(nameOf(module), 'dependency', version, '=');
  } else if (name === 'Cargo.toml') {
    add('rust', 'minimum', value('rust-version'), '>=');
    addAll(sections(/^\[[\w.-]*dependencies\]\n(?:(?!\[).*\n?)*/gm), ASSIGNMENT, 'dependency', '^');
  } else if (name.startsWith('rust-toolchain')) add('rust', 'pin', value('channel') ?? /^\d\S*/.exec(text)?.[0], '=');
  else if (name === '.tool-versions') addAll(text, /^([\w-]+)[ \t]+(\d\S*)/gm, 'pin', '=');
  else if (name.endsWith('mise.toml')) addAll(sections(/^\[tools\]\n(?:(?!\[).*\n?)*/gm), ASSIGNMENT, 'pin', '=');
  else add(name.replace(/^\.|-version$/g, ''), 'pin', /^\s*v?(\d\S*)/.exec(text)?.[1], '=');
  return found;
}

export const LOCK_FILES = [
  'package-lock.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'uv.lock',
  'poetry.lock',
  'Cargo.lock',
];

/** Every version of one package that a lock file holds. */
export function lockedVersions(text: string, name: string): string[] {
  const it = name.replace(/[-_.]/g, '[-_.]').replace(/[^\w@/[\].-]/g, '\\$&');
  const pattern = new RegExp(
    [
      `"node_modules/${it}": \\{\\s*"version": "([\\d.]+)`,
      `^ {2}['/]?${it}@(\\d[\\d.]*)`,
      `\\["${it}@(\\d[\\d.]*)`,
      `^"?${it}@.*\\n +version:? "?([\\d.]+)`,
      `^name = "${it}"\\nversion = "([\\d.]+)`,
    ].join('|'),
    'gim',
  );
  return [...text.matchAll(pattern)].flatMap((found) => found.slice(1).find(Boolean) ?? []);
}
