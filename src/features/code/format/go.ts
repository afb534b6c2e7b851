import { bareCode } from './bare-code.ts';
import { type Export, type Import, isGeneratedCode, type Module } from './module.ts';

const IMPORTS = /^import\b\s*(?:\([^)]*\)|.*)/gm;
/** A method may serve an interface that nothing names, so only functions and types count. */
const EXPORTED = /^((?:func|type) )([A-Z]\w*)/gm;

export function exportsOfGo(path: string, text: string): Export[] {
  return [...bareCode(path, text).matchAll(EXPORTED)].map(({ 1: keyword = '', 2: name = '', index }) => ({
    name,
    offset: index + keyword.length,
    isType: keyword === 'type ',
  }));
}

export function readGo(path: string, text: string): Module {
  const code = bareCode(path, text);
  const imports = [...code.matchAll(IMPORTS)].flatMap(({ 0: clause, index }) =>
    [...clause.matchAll(/["`] +["`]/g)].map((quoted): Import => {
      const offset = index + quoted.index + 1;
      return { specifier: text.slice(offset, offset + quoted[0].length - 2), offset, timing: 'eager', names: ['*'] };
    }),
  );
  return {
    imports,
    types: new Set(),
    isProgram:
      /^package main\b/m.test(code) || /^\/\/(?:go:build .*\b(?:ignore|tools)\b|go:generate|export )/m.test(text),
    loadsByName: false,
    isGenerated: isGeneratedCode(text),
    isLeftOutOfBuild: /^\/\/ ?(?:go:|\+)build (?:ignore|tools)\b/m.test(text),
  };
}
