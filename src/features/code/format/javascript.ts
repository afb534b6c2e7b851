import { type ParserPlugin, parse } from '@babel/parser';
import type { Identifier, Node, Statement, StringLiteral } from '@babel/types';
import { extensionOf } from '../../../core/paths.ts';
import { bareCode } from './bare-code.ts';
import { type Export, type Import, isGeneratedCode, type Module } from './module.ts';

const CALLS_LOADER = /\b(?:require|import)\s*\(/g;
const LOADS_BY_NAME =
  /\b(?:require|import)\s*\(\s*(?:\/\*[^*]*\*\/\s*)?(?:[^\s'")/]|['"][^'"\n]*['"]\s*\+)|import\.meta\.glob|require\.context|[aA]uto[lL]oad/;
const COMPUTED_PATH = /["'`](\.\.?\/[^"'`*${\n]*)(?:[*${][^"'`\n]*?([^"'`*}\n]*)["'`]|["']\s*\+)/g;
const TYPE_SYNTAX =
  /^TS(?:Type(?:Annotation|Parameter\w+|AliasDeclaration|Reference)|Interface\w+|ExpressionWithTypeArguments)$/;
const SCRIPT_BLOCK = /(?<=<script\b[^>]{0,300}>)[\s\S]*?(?=<\/script>|$)|(?<=^---\n)[\s\S]*?(?=\n---)/g;
const MAY_IMPORT = /\b(?:from|import)\s*(?:["']|\/\*)|\b(?:require|import)\s*\(/g;
const EXPORTED_TYPE = /^export (?:declare )?(?:type|interface) ([\w$]+)/gm;
const EXPORTED_VALUE = /^export (?:const|let|var|function|class|namespace) ([\w$]+)/gm;
const PLAIN_IMPORT = /\b(?:from|import|require)\s*\(?\s*["']/g;

export function readJavaScript(path: string, whole: string): Module {
  const isComponent = /\.(?:vue|svelte|astro)$/.test(path);
  const text = isComponent ? scriptsOf(whole) : whole;
  const head = headOf(text);
  const statements = (head.length < text.length ? statementsOf(path, head) : undefined) ?? statementsOf(path, text);
  const loadsByName = LOADS_BY_NAME.test(text);
  return {
    imports: statements ? [...statements.flatMap(declaredBy), ...calledIn(statements, text)] : byPattern(path, text),
    types: typesIn(text),
    isProgram: text.startsWith('#!') || /require\.main\b|import\.meta\.main\b|process\.argv/.test(text),
    loadsByName,
    patterns: loadsByName
      ? [...text.matchAll(COMPUTED_PATH)].map(([, start = '', end = '']) => ({ start, end }))
      : undefined,
    isGenerated: isGeneratedCode(whole),
  };
}

/** None for a file that does not parse. */
export function exportsOfJavaScript(path: string, text: string): Export[] {
  return /\.(?:vue|svelte|astro)$/.test(path) ? [] : (statementsOf(path, text)?.flatMap(exportedBy) ?? []);
}

/** Where the specifiers start of those imports whose names no running code uses. */
export function importsUsedAsTypes(path: string, text: string): number[] {
  const statements = statementsOf(path, text) ?? [];
  const used = new Set<string>();
  const pending: Node[] = statements.filter(({ type }) => type !== 'ImportDeclaration');
  for (const node of pending) {
    // With decorators, the compiler may keep types for reflection.
    if (node.type === 'Decorator') return [];
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') used.add(node.name);
    if (!TYPE_SYNTAX.test(node.type))
      for (const child of Object.values(node).flat()) if (isNode(child)) pending.push(child);
  }
  return statements.flatMap((node) =>
    node.type === 'ImportDeclaration' &&
    node.specifiers.length > 0 &&
    !node.specifiers.some(({ local }) => used.has(local.name))
      ? placeOf(node.source).offset
      : [],
  );
}

/** Up to the end of the last line that may import. Most files are done after twenty, and parsing is the cost. */
function headOf(text: string): string {
  const last = [...text.matchAll(MAY_IMPORT)].at(-1);
  if (!last) return '';
  // A call is seldom a whole statement, and a cut statement would only be parsed twice.
  const isNested = last[0].endsWith('(') && /\s/.test(text[text.lastIndexOf('\n', last.index) + 1] ?? '');
  const end = text.indexOf('\n', last.index + last[0].length);
  return isNested || end === -1 ? text : text.slice(0, end);
}

function typesIn(text: string): Set<string> {
  const names = new Set([...text.matchAll(EXPORTED_TYPE)].map(([, name = '']) => name));
  if (names.size > 0) for (const [, name = ''] of text.matchAll(EXPORTED_VALUE)) names.delete(name);
  return names;
}

function scriptsOf(text: string): string {
  let scripts = '';
  for (const { 0: script, index } of text.matchAll(SCRIPT_BLOCK)) scripts = `${scripts.padEnd(index - 1)}\n${script}`;
  return scripts;
}

function statementsOf(path: string, text: string): Statement[] | undefined {
  const extension = extensionOf(path);
  const dialect: ParserPlugin[] = extension.includes('js')
    ? ['jsx', 'flow']
    : [['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }], ...(extension === 'tsx' ? ['jsx' as const] : [])];
  try {
    return parse(text, {
      sourceType: 'module',
      plugins: [...dialect, 'decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
      createImportExpressions: true,
    }).program.body;
  } catch {
    return undefined;
  }
}

/** A file that does not parse still has its imports. */
function byPattern(path: string, text: string): Import[] {
  return [...bareCode(path, text).matchAll(PLAIN_IMPORT)].map(({ 0: opening, index }) => {
    const offset = index + opening.length;
    const specifier = /^[^"'\n]*/.exec(text.slice(offset, offset + 500))?.[0] ?? '';
    return { specifier, offset, timing: opening.includes('(') ? 'lazy' : 'eager', names: ['*'] };
  });
}

const nameOf = (node: Identifier | StringLiteral): string => (node.type === 'Identifier' ? node.name : node.value);
const placeOf = ({ value, start }: StringLiteral): Pick<Import, 'specifier' | 'offset'> => ({
  specifier: value,
  offset: (start ?? 0) + 1,
});

function declaredBy(node: Statement): Import[] {
  const timing = (own: unknown, parts: unknown[]): Import['timing'] =>
    own === 'type' || (parts.length > 0 && parts.every((kind) => kind === 'type')) ? 'type' : 'eager';
  switch (node.type) {
    case 'ImportDeclaration': {
      const names = node.specifiers.map((one) =>
        one.type === 'ImportSpecifier' ? nameOf(one.imported) : one.type === 'ImportDefaultSpecifier' ? 'default' : '*',
      );
      const kinds = node.specifiers.map((one) => one.type === 'ImportSpecifier' && one.importKind);
      return [{ ...placeOf(node.source), timing: timing(node.importKind, kinds), names }];
    }
    case 'ExportNamedDeclaration': {
      if (!node.source) return [];
      const names = node.specifiers.map((one) => (one.type === 'ExportSpecifier' ? nameOf(one.local) : '*'));
      const kinds = node.specifiers.map((one) => one.type === 'ExportSpecifier' && one.exportKind);
      return [{ ...placeOf(node.source), timing: timing(node.exportKind, kinds), names, handsOn: 'some' }];
    }
    case 'ExportAllDeclaration':
      return [{ ...placeOf(node.source), timing: timing(node.exportKind, []), names: [], handsOn: 'all' }];
    case 'TSImportEqualsDeclaration':
      return node.moduleReference.type === 'TSExternalModuleReference'
        ? [{ ...placeOf(node.moduleReference.expression), timing: timing(node.importKind, []), names: ['*'] }]
        : [];
    default:
      return [];
  }
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

/** `require()` and `import()`. Only the nodes around such a word are entered. */
function calledIn(statements: Statement[], text: string): Import[] {
  const offsets = [...text.matchAll(CALLS_LOADER)].map(({ index }) => index);
  const imports: Import[] = [];
  const pending = statements.map((node): [Node, number[], boolean] => [node, offsets, false]);
  for (const [node, around, isInFunction] of offsets.length > 0 ? pending : []) {
    const inside = around.filter((offset) => offset >= (node.start ?? 0) && offset < (node.end ?? 0));
    if (inside.length === 0) continue;
    const isRequire =
      node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
    const argument = isRequire
      ? node.arguments[0]
      : node.type === 'ImportExpression'
        ? node.source
        : node.type === 'TSImportType'
          ? node.argument
          : undefined;
    const specifier = argument && constantIn(argument);
    if (argument && specifier !== undefined) {
      const timing = node.type === 'TSImportType' ? 'type' : isRequire && !isInFunction ? 'eager' : 'lazy';
      imports.push({ specifier, offset: (argument.start ?? 0) + 1, timing, names: ['*'] });
    }
    const defers = isInFunction || /Function|Method/.test(node.type);
    for (const child of Object.values(node).flat()) if (isNode(child)) pending.push([child, inside, defers]);
  }
  return imports;
}

function constantIn(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'TemplateLiteral' && node.expressions.length === 0 ? node.quasis[0]?.value.raw : undefined;
}

function exportedBy(node: Statement): Export[] {
  if (node.type === 'ExportDefaultDeclaration')
    return [{ name: 'default', offset: (node.start ?? 0) + 7, isType: false }];
  if (node.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers, exportKind } = node;
  const declared =
    declaration?.type === 'VariableDeclaration'
      ? declaration.declarations.map(({ id }) => id)
      : declaration && 'id' in declaration
        ? [declaration.id]
        : [];
  const isType = exportKind === 'type';
  return [
    ...declared.flatMap((id) => (id?.type === 'Identifier' ? { name: id.name, offset: id.start ?? 0, isType } : [])),
    ...specifiers.map((one) => ({
      name: nameOf(one.exported),
      offset: one.exported.start ?? 0,
      isType: isType || (one.type === 'ExportSpecifier' && one.exportKind === 'type'),
    })),
  ];
}
