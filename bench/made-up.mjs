// Repositories for the benchmarks that are given no real ones.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

/** Each commit is a map from paths to their content, or to null for a file that goes. */
export function makeRepository(folder, commits) {
  fs.mkdirSync(folder, { recursive: true });
  const git = (args, input) => execFileSync('git', ['-C', folder, ...args], { input, env: { PATH: process.env.PATH } });
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map((files, at) => {
    const changes = Object.entries(files).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M 644 inline ${path}\n${data(text)}`,
    );
    const committer = `committer Bench <bench@example.com> ${Date.UTC(2026, 0, 1) / 1000 + at * 600} +0000`;
    return `commit refs/heads/main\n${committer}\n${data(`Change ${at}`)}${changes.join('')}`;
  });
  git(['init', '-q']);
  git(['symbolic-ref', 'HEAD', 'refs/heads/main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['reset', '-q', '--hard']);
}

export function listOf(length, itemAt) {
  return Array.from({ length }, (_, at) => itemAt(at));
}

/** Rules that name source files, of which the last commit moves every `stride`th. */
export function decayedProject({ sources, rules, references, stride, commits = 0 }) {
  const pathOf = (at) => `src/part-${at % 20}/module-${at}.ts`;
  const codeOf = (at, round = 0) => `export function module${at}() {\n  return ${at} * ${round};\n}\n`;
  const ruleOf = (rule) =>
    listOf(
      references,
      (line) => `- Step ${line} of rule ${rule} starts in \`${pathOf((rule * references + line) % sources)}\`.\n`,
    ).join('');
  const moved = listOf(sources / stride, (at) => at * stride);
  return [
    Object.fromEntries([
      ...listOf(sources, (at) => [pathOf(at), codeOf(at)]),
      ...listOf(rules, (rule) => [`.claude/rules/rule-${rule}.md`, ruleOf(rule)]),
    ]),
    ...listOf(commits, (round) => ({ [`notes/note-${round % 50}.txt`]: `Round ${round}\n` })),
    Object.fromEntries(
      moved.flatMap((at) => [
        [pathOf(at), null],
        [pathOf(at).replace('src/', 'lib/'), codeOf(at)],
      ]),
    ),
  ];
}
