import { bareCode } from './bare-code.ts';
import { type Export, type Import, isGeneratedCode, type Module, type Timing } from './module.ts';

const FROM = /^from\s+(\.*[\p{L}\d_.]*)\s*\bimport\b([\s\S]*)/u;
const BLOCK = /^(?:(?:async\s+)?def\b|if\s+(?:\w+\.)?TYPE_CHECKING\b|if\s+__name__\b)/;
/** A class with a base, like anything with a decorator, may register itself. */
const PLAIN_DEFINITION = /^((?:async\s+)?def\s+|class\s+(?=\w+\s*:))([A-Za-z]\w*)/;

export function readPython(path: string, text: string): Module {
  const code = bareCode(path, text);
  const imports: Import[] = [];
  const blocks: { indent: number; timing: Timing }[] = [];
  for (const { statement, offset, indent } of statementsIn(code)) {
    while (indent <= (blocks.at(-1)?.indent ?? -1)) blocks.pop();
    const timing = blocks.some((block) => block.timing === 'type') ? 'type' : blocks.length > 0 ? 'lazy' : 'eager';
    if (BLOCK.test(statement)) blocks.push({ indent, timing: /^if.*TYPE_/.test(statement) ? 'type' : 'lazy' });
    for (const found of importsIn(statement)) imports.push({ ...found, offset: offset + found.offset, timing });
  }
  return {
    imports,
    types: new Set(),
    isProgram:
      text.startsWith('#!') ||
      /\b__name__\s*==|\bsys\.argv|^# \/\/\/ script/m.test(text) ||
      /^(?:for |print\(|asyncio\.run\(|main\()/m.test(code),
    loadsByName:
      /\b(?:import_module|iter_modules|walk_packages|__import__|spec_from_file_location|autodiscover\w*)\(/.test(code),
    isGenerated: isGeneratedCode(text),
  };
}

export function exportsOfPython(path: string, text: string): Export[] {
  return [...statementsIn(bareCode(path, text))].flatMap(({ statement, offset, indent }, at, all) => {
    const isPlain = indent === 0 && !all[at - 1]?.statement.startsWith('@');
    const [, keyword, name] = (isPlain && PLAIN_DEFINITION.exec(statement)) || [];
    return keyword && name ? { name, offset: offset + keyword.length, isType: false } : [];
  });
}

/** Brackets and backslashes join lines, and a semicolon separates statements. */
function* statementsIn(code: string): Generator<{ statement: string; offset: number; indent: number }> {
  let [start, depth, indent] = [0, 0, 0];
  for (const { 0: sign, index } of `${code}\n`.matchAll(/\\\n|[\n;([{)\]}]/g)) {
    if ('([{'.includes(sign)) depth++;
    else if (')]}'.includes(sign)) depth = Math.max(depth - 1, 0);
    else if (depth === 0 && sign.length === 1) {
      const line = code.slice(start, index);
      const statement = line.trimStart();
      const margin = line.length - statement.length;
      if (code[start - 1] !== ';') indent = margin;
      // What is left of a docstring is its closing quotes.
      if (statement !== '' && !/^["']/.test(statement)) yield { statement, offset: start + margin, indent };
      start = index + 1;
    }
  }
}

function importsIn(statement: string): Omit<Import, 'timing'>[] {
  const firstWords = (list: string): RegExpExecArray[] => [
    ...list.matchAll(/(?<=(?:^|[,(])[\s\\]{0,200})[\p{L}\d_.*]+/gu),
  ];
  if (/^import\s/.test(statement))
    return firstWords(statement.slice(6)).map(({ 0: specifier, index }) => ({
      specifier,
      offset: index + 6,
      names: ['*'],
    }));
  const [, specifier, list] = FROM.exec(statement) ?? [];
  if (!specifier || !list) return [];
  return [{ specifier, offset: statement.indexOf(specifier, 4), names: firstWords(list).map(([name]) => name) }];
}
