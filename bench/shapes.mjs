// Instructions whose cost would grow with the square of their size, if each reference were held against all the rest.

import { listOf } from './made-up.mjs';

const lines = (count, lineAt) => listOf(count, (at) => `${lineAt(at)}\n`).join('');
const code = (at) => `export function handle${at}() {\n  return ${at};\n}\n`;
const WORDS = 'amber birch cedar delta ember fjord grove heath inlet jetty'.split(' ');
/** No digits, since two names that differ in a number are not taken for a slip. */
const nameOf = (at) => [...String(at).padStart(5, '0')].map((digit) => WORDS[digit]).join('-');

/** Two commits: the files, and then the move of each of `paths` from `old` to `new`. */
function withMoves(files, paths) {
  const moves = paths.flatMap((path, at) => [
    [path, null],
    [path.replace('old/', 'new/'), code(at)],
  ]);
  return [{ ...files, ...Object.fromEntries(paths.map((path, at) => [path, code(at)])) }, Object.fromEntries(moves)];
}

/** `commits` are for `makeRepository`. `findings` is how many a check must report at least, those of `info` included. */
export const SHAPES = [
  {
    name: 'bullets, each of a moved file',
    count: 20_000,
    findings: (count) => count,
    commits(count) {
      const paths = listOf(count, (at) => `old/part${at % 50}/unit${at}.ts`);
      return withMoves({ 'CLAUDE.md': lines(count, (at) => `- Read \`${paths[at]}\`.`) }, paths);
    },
  },
  {
    name: 'links to headings, a tenth misspelt',
    count: 20_000,
    findings: (count) => count / 10,
    commits(count) {
      const section = (at) => `## ${nameOf(at)}\n\nSee [this](#${nameOf(at)}${at % 10 === 0 ? 'x' : ''}).\n`;
      return [{ 'CLAUDE.md': lines(count, section) }];
    },
  },
  {
    name: 'npm run lines, a tenth of them scripts',
    count: 20_000,
    findings: (count) => count * 0.9,
    commits(count) {
      const scripts = Object.fromEntries(listOf(count / 10, (at) => [nameOf(at * 10), 'true']));
      const block = lines(count, (at) => `npm run ${nameOf(at)}`);
      return [{ 'CLAUDE.md': `\`\`\`sh\n${block}\`\`\`\n`, 'package.json': JSON.stringify({ scripts }) }];
    },
  },
  {
    name: 'nested folders with instructions',
    count: 300,
    findings: (count) => count,
    commits(count) {
      const folders = listOf(count, (depth) => 'd/'.repeat(depth));
      const files = folders.map((folder, at) => [`${folder}CLAUDE.md`, `Read \`old/unit${at}.ts\`.\n`]);
      return withMoves(
        Object.fromEntries(files),
        folders.map((folder, at) => `${folder}old/unit${at}.ts`),
      );
    },
  },
  {
    name: 'mentions of a moved file in one line',
    count: 20_000,
    findings: () => 1,
    commits: (count) => withMoves({ 'CLAUDE.md': `Read${' `old/unit.ts`,'.repeat(count)} first.\n` }, ['old/unit.ts']),
  },
];
