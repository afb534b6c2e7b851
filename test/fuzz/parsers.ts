// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are scraps of other languages

// Each parser of text that we wrote, with scraps of its syntax. Every position in what `read` returns is one in the text.

import { parseStrictly } from '../../src/core/policy/syntax.ts';
import { findSecrets } from '../../src/core/secrets/find.ts';
import { personalNumberAt, redactEmails } from '../../src/core/secrets/personal.ts';
import { withoutServerValues } from '../../src/core/secrets/server-values.ts';
import { hasUnknownSecret } from '../../src/core/secrets/unknown.ts';
import { complexityOf } from '../../src/features/code/format/bare-code.ts';
import { exportsOfGo, readGo } from '../../src/features/code/format/go.ts';
import { exportsOfJavaScript, importsUsedAsTypes, readJavaScript } from '../../src/features/code/format/javascript.ts';
import { exportsOfPython, readPython } from '../../src/features/code/format/python.ts';
import { cutOf, entriesIn } from '../../src/features/memory/format/entries.ts';
import { fieldsOf, isEmpty, titleOf } from '../../src/features/memory/format/entry-fields.ts';
import { readGraph } from '../../src/features/memory/format/memory-graph.ts';
import { readPromoted } from '../../src/features/memory/format/promoted-line.ts';
import { parseData } from '../../src/formats/data.ts';
import { liveText, readAgentsFile } from '../../src/formats/harness-md/agents-md.ts';
import { gapsIn, nextAssessmentIn } from '../../src/formats/harness-md/assessment.ts';
import { readHarness, readSettingsOf } from '../../src/formats/harness-md/harness.ts';
import { daysOf, rulesIn } from '../../src/formats/harness-md/rules.ts';
import { commandIn } from '../../src/formats/harness-md/tool.ts';
import { lockedVersions } from '../../src/formats/manifests/locks.ts';
import { parseRanges } from '../../src/formats/manifests/ranges.ts';
import { readManifest } from '../../src/formats/manifests/read.ts';
import { anchorsOf } from '../../src/formats/markdown/anchors.ts';
import { silencingAt } from '../../src/formats/markdown/directives.ts';
import { itemsOf, readFrontMatter } from '../../src/formats/markdown/front-matter-fields.ts';
import { isGenerated } from '../../src/formats/markdown/generated.ts';
import { importsOf } from '../../src/formats/markdown/imports.ts';
import { parseMarkdown } from '../../src/formats/markdown/markdown.ts';
import { scriptOf } from '../../src/formats/programs.ts';
import { commandsIn } from '../../src/formats/shell.ts';
import { roleOf, signaturesOf } from '../../src/formats/source/definitions.ts';
import { occurrencesOf } from '../../src/formats/source/occurrences.ts';
import { subcommandsIn } from '../../src/formats/source/subcommands.ts';
import { invocationsIn } from '../../src/formats/tasks/invocation.ts';
import { RUNNERS } from '../../src/formats/tasks/runners.ts';
import { fileOf } from './fuzz.ts';

interface Parser {
  name: string;
  scraps: string[];
  /** What has to stand before and after the scraps for the parser to look at them. */
  frames?: [string, string][];
  read(text: string): unknown;
}

const split = (scraps: string) => scraps.split('¦');
const MARKDOWN = split(
  '- ¦1. ¦> ¦# ¦## ¦### ¦```¦~~~¦|¦|---|¦---¦===¦[¦]¦](¦(¦)¦]: ¦<!--¦-->¦`¦*¦**¦_¦<a ¦href="¦>¦@¦a/b.md¦    ¦\n\n¦{#',
);
export const YAML = split(
  'a:¦b: ¦a: ¦\n¦\n  ¦\n  - ¦\n  c: ¦- ¦[¦]¦{¦}¦,¦, ¦|¦>¦|-¦#¦ #¦&x ¦*x¦*.ts¦"¦\'¦word¦: ¦~¦null¦true¦1.0¦!¦?¦\\n¦-¦.¦\n\n',
);
const FIELDS = split(
  '\n- **Tool**: ¦\n- **Frequency**: ¦\n- **Auto-fix:** ¦\n- **Threshold**: ¦\n**What it checks**: ¦\n### Rule¦\n## Constraints\n¦weekly¦30 days¦\n| Rule | Tool |\n|---|---|\n',
);
const SHELL = split(
  'npm run ¦make ¦yarn ¦just ¦cd ¦node ¦sh -c ¦env ¦a.sh¦-C ¦--filter ¦A=1 ¦ && ¦ || ¦|¦;¦$(¦(¦)¦${¦}¦{ ¦`¦<<E\n¦>¦if ¦then ¦fi¦#¦$¦[ ',
);
const JSON_SCRAPS = split('{¦}¦[¦]¦"a":¦"a"¦,¦:¦1¦null¦//¦/*¦*/¦\\u¦"__proto__":');
const JAVASCRIPT = split(
  'import ¦export ¦from ¦type ¦default ¦const ¦function ¦class ¦require(¦import(¦"./a"¦{¦}¦(¦)¦,¦;¦*¦ as ¦=¦`¦${¦/¦//¦/*¦*/¦<script>¦</script>¦<¦a.¦=>¦.command(',
);
const PYTHON = split(
  'import ¦from ¦.¦,¦(¦)¦*¦ as ¦def ¦class ¦:¦\n    ¦"""¦#¦\\\n¦if TYPE_CHECKING:¦__all__ = [¦]¦=¦import_module(¦add_parser(',
);
const GO = split('package a\n¦import ¦(¦)¦"a/b"¦func ¦type ¦var ¦const ¦A¦`¦//¦/*¦*/¦{¦}¦,¦//go:build ¦Use: ');
export const SECRETS = split(
  'password¦api_key¦token¦=¦: ¦ is ¦Bearer ¦Basic ¦://¦https://¦@¦:¦sk-¦ghp_¦AKIA¦eyJ¦.¦-¦_¦/¦+¦-----BEGIN ¦PRIVATE KEY-----¦\\n¦Zq8x¦7Kp2Lm9Qw4Rt6Yv1¦[REDACTED:¦]¦${¦"env": {¦}¦0¦--',
);

export const PARSERS: Parser[] = [
  {
    name: 'Markdown',
    scraps: [...MARKDOWN, 'harness-gc-ignore', 'BEGIN GENERATED '],
    read(text) {
      const markdown = parseMarkdown(fileOf(text));
      const { file, blocks, inlinesOf } = markdown;
      const marks = [isGenerated(file, text.length), silencingAt(file, 2, ['stale-path'], ['stale-path'])];
      return [blocks, blocks.map(inlinesOf), importsOf(markdown), anchorsOf(markdown), marks];
    },
  },
  {
    name: 'front matter',
    scraps: YAML,
    frames: [
      ['---\nname: ', '\n---\n'],
      ['---\nname: a\n', '\n---\n'],
      ['---\nname: [', ']\n---\n'],
      ['', ''],
    ],
    async read(text) {
      const file = fileOf(text);
      const frontMatter = await readFrontMatter(file);
      return [frontMatter, frontMatter?.fields.map(({ value }) => itemsOf(file, value))];
    },
  },
  {
    name: 'HARNESS.md',
    scraps: [...MARKDOWN, ...FIELDS],
    frames: [
      ['## Garbage Collection\n\n### ', '\n'],
      ['## Garbage Collection\n\n### A\n\n- **Tool**: ', ''],
      ['## Garbage Collection\n\n| Rule | Tool |\n|---|---|\n| ', ''],
      ['', ''],
    ],
    read(text) {
      const harness = readHarness(fileOf(text));
      return [harness, rulesIn(harness).map((rule) => [rule, daysOf(rule)]), readSettingsOf(harness)];
    },
  },
  { name: "a rule's tool", scraps: [...SHELL, ' agent', ' + ', ' — '], read: commandIn },
  {
    name: 'AGENTS.md and assessments',
    scraps: [...MARKDOWN, '\n## Gaps\n', 'Next assessment: ', '2026-01-01'],
    frames: [['## Gaps\n\n- ', '']],
    read: (text) => [
      readAgentsFile(fileOf(text)),
      liveText(text),
      gapsIn(fileOf(text)),
      nextAssessmentIn(fileOf(text)),
    ],
  },
  {
    name: 'reflections',
    scraps: split(
      '\n---\n¦\n- **Date**: ¦2026-01-02¦2 Jan 2026¦\n## ¦\n### 2026-01-03 — ¦\n- **Task**: ¦\n**Surprise:** ¦\ndate: ¦\ntask: ¦\n<!--¦-->¦\n```¦YYYY¦\n\n¦none¦:¦ - ¦.',
    ),
    frames: [
      ['- **Date**: 2026-01-01\n- **Task**: ', ''],
      ['## 2026-01-01 ', ''],
      ['', ''],
    ],
    read: (text) =>
      entriesIn(fileOf(text)).map((entry, at, all) => [
        [entry, cutOf(entry, all[at + 1]), titleOf(entry)],
        fieldsOf(entry).map((field) => [field, isEmpty(field.value)]),
      ]),
  },
  {
    name: 'a Promoted line',
    scraps: split('AGENTS.md¦HARNESS.md: ¦GOTCHA: ¦"¦“¦”¦ + ¦ → ¦no promotion (¦(¦)¦superseded by ¦a/¦ — ¦`'),
    frames: [
      ['2026-01-01 → ', ''],
      ['2026-01-01 → HARNESS.md: ', ''],
      ['2026-01-01', ''],
    ],
    read: readPromoted,
  },
  {
    name: 'shell',
    scraps: SHELL,
    read: (text) => commandsIn(text).map((command) => [command, scriptOf(command.words), invocationsIn(command.words)]),
  },
  {
    name: 'Makefile',
    scraps: split('a:¦a¦:¦::¦=¦:=¦\n\t¦\\\n¦$(¦)¦%¦include ¦.PHONY: ¦define ¦endef¦#¦;¦.¦*¦[¦('),
    read: (text) => RUNNERS.make.read(fileOf(text, 'Makefile')),
  },
  {
    name: 'justfile',
    scraps: split('a:¦@a ¦:¦:=¦=¦\n  ¦alias ¦import ¦mod ¦set ¦[¦]¦(¦)¦#¦*¦+'),
    read: (text) => RUNNERS.just.read(fileOf(text, 'justfile')),
  },
  {
    name: 'tasks in code',
    scraps: split(
      'task ¦namespace :a¦\n  ¦\n¦@nox.session(¦@¦def a¦name="¦tasks.register("¦defp aliases¦a: ¦## Usage: ¦.step("¦[testenv:¦<¦)',
    ),
    read: (text) =>
      (['rake', 'nox', 'gradle', 'mix', 'ddev', 'zig', 'tox'] as const).map((name) =>
        RUNNERS[name].read(fileOf(text, 'mix.exs')),
      ),
  },
  {
    name: 'Taskfile',
    scraps: [...YAML, 'aliases: ', '\nincludes:\n  ', 'taskfile: ', '*'],
    frames: [['tasks:\n  a:', '']],
    read: (text) => RUNNERS.task.read(fileOf(text, 'Taskfile.yml')),
  },
  {
    name: 'JavaScript',
    scraps: JAVASCRIPT,
    read: (text) =>
      ['a.ts', 'a.vue'].map((path) => [
        [readJavaScript(path, text), exportsOfJavaScript(path, text)],
        [importsUsedAsTypes(path, text), complexityOf(path, text)],
      ]),
  },
  {
    name: 'Python',
    scraps: PYTHON,
    read: (text) => [readPython('a.py', text), exportsOfPython('a.py', text), complexityOf('a.py', text)],
  },
  {
    name: 'Go',
    scraps: GO,
    read: (text) => [readGo('a.go', text), exportsOfGo('a.go', text), complexityOf('a.go', text)],
  },
  {
    name: 'definitions',
    scraps: [...JAVASCRIPT, 'def ', 'func ', 'name', 'add_parser('],
    read: (text) => [
      [...occurrencesOf('a.py', Buffer.from(text), 'name')].map(roleOf),
      signaturesOf(text, 'name'),
      subcommandsIn(text),
    ],
  },
  {
    name: 'versions',
    scraps: split('1.¦2¦>=¦<¦^¦~¦ - ¦||¦,¦x¦*¦go ¦node ¦python = ¦FROM ¦name¦version = ¦@¦:¦[¦]'),
    read: (text) => [
      [
        'go.mod',
        '.tool-versions',
        'pyproject.toml',
        'package.json',
        'Dockerfile',
        'pom.xml',
        'Gemfile',
        'build.gradle',
        'CMakeLists.txt',
        'Package.swift',
        'a.csproj',
        'pubspec.yaml',
        'mix.exs',
      ].map((path) => readManifest({ path, text })),
      [parseRanges(text, '^'), lockedVersions(text, 'name')],
    ],
  },
  {
    name: 'a memory graph',
    scraps: [
      ...JSON_SCRAPS,
      '{"type":"entity","name":"a","observations":[',
      ']}\n',
      '{"type":"relation","from":"a","to":',
    ],
    read: (text) => readGraph(fileOf(text, 'memory.jsonl')),
  },
  { name: 'JSON', scraps: JSON_SCRAPS, read: async (text) => typeof (await parseData(fileOf(text, 'a.json'))) },
  { name: 'the policy', scraps: JSON_SCRAPS, read: (text) => parseStrictly(fileOf(text, 'harness-gc.json')) },
  {
    name: 'secrets',
    scraps: SECRETS,
    read: (text) => [
      findSecrets(text),
      hasUnknownSecret(text),
      personalNumberAt(text),
      redactEmails(text),
      withoutServerValues(text),
    ],
  },
];
