import { expect, test } from 'vitest';
import { TextFile } from '../../../src/core/text/text-file.ts';
import { rolesOf } from '../../../src/features/trim/judge/roles.ts';
import { parseMarkdown } from '../../../src/formats/markdown/markdown.ts';
import { about, guide, STORAGE, trimmable, trimmed, verdicts } from '../../support/trim.ts';

/** The role of the last piece. */
function roleOf(text: string) {
  return [...rolesOf(parseMarkdown(new TextFile('CLAUDE.md', Buffer.from(text)))).values()].at(-1);
}

const ENGLISH = '# Shop\n\nThe code for the shop and the till, with the tests.\n\n';

test.each([
  ['description', '## Cache', 'The cache never blocks a reader.'],
  ['description', '## Cache', '- `evict` - Remove the oldest entry'],
  ['description', '## Releasing', '1. Bump the version.\n2. Push the tag.'],
  ['description', '## Conventions\n\n### Cache architecture', 'The cache has two levels.'],
  ['description', '## Adding a cache', 'It must have a name.'],
  ['rule', '## Releasing', 'Never run `publish` by hand.'],
  ['rule', '## Cache', 'Never read the cache twice.'],
  ['rule', '## Cache', 'When a key changes, update the index.'],
  ['rule', '## Cache', 'Keys must be short.\n\nThis is because of the index.'],
  ['rule', '## Cache', 'Avoid these:\n\n- long keys'],
  ['rule', '## Cache', '- Use short keys.\n- Prefer one level.\n- Small values, too.'],
  ['rule', '## Cache', '**Code style**: two spaces.'],
  ['rule', '## Conventions\n\n### Keys', 'Lower case, with dashes.'],
  ['rule', '## Repository scope', 'The till and the shop.'],
  ['rule', '## Non-goals', 'A loyalty scheme.'],
  ['rule', '## Cache', 'Work on the printer belongs in the firmware repository.'],
  ['rule', '## Cache', '**Out of scope:** the printer.'],
  ['description', '## Token scopes', 'Each order belongs to one customer.'],
  ['duty', '## Cache', 'Before you commit, do not forget these:\n\n- Use short keys.'],
  ['duty', '## Cache', '> [!WARNING]\n> The disk fills up.'],
  ['duty', '## Cache', '```js\n// ❌\ncache.clear()\n```'],
  ['duty', '## Cache', '```sh\n./warm.sh # must run before every commit\n```'],
  ['duty', '## Releasing', 'Do not push to the main branch.'],
  ['duty', '## Releasing', '| Subject | Bump |\n|---|---|\n| `feat:` | minor |'],
  ['command', '## Setup', '```sh\ncargo test --all\n```'],
  ['description', '## Tests\n\n```sh\ncargo test\n```\n\n## Debugging', '```sh\ncargo test -- --nocapture\n```'],
  ['command', '## Types\n\nThey come from `cargo test gen`.\n\n## Testing\n\n### Till', '```sh\ncargo test\n```'],
  ['description', '## Testing\n\n```sh\ncargo test\n```\n\n### Till', '```sh\ncargo test till\n```'],
  ['rule', '## Cache', 'When should a key be dropped?\n\n- After a refund'],
  ['description', '## Cache', 'What is in it?\n\n- The prices'],
  ['rule', '## Cache', '**Skip it** for small values. For example:\n\n- flags'],
  ['rule', '## Cache', '- Never store a whole order, only this:\n\n```js\n{ id }\n```'],
  ['description', '## Cache', '- Never store a whole order.\n\n```js\n{ id }\n```'],
  ['rule', '## Conventions\n\n### Old tills live on for one more release', 'Their fields stay.'],
  ['description', '## Conventions\n\n### Releasing the till and the shop together', 'The tag comes first.'],
  ['index', '## More', '- [Cache](docs/cache.md)\n- [Queue](docs/queue.md)'],
])('a %s under "%s": %j', (role, heading, text) => {
  expect(roleOf(`${ENGLISH}${heading}\n\n${text}\n`)).toBe(role);
});

test.each([
  ['description', '## 缓存\n\n缓存分为两层，请求先查内存。'],
  ['rule', '## 缓存\n\n键名不得超过二十个字符。'],
  ['rule', '## 编码规范\n\n两个空格缩进。'],
  ['duty', '## 缓存\n\n提交前必须清空缓存。'],
  ['description', '## キャッシュ\n\nキャッシュは二層になっている。'],
  ['rule', '## キャッシュ\n\nキーは短くすること。'],
  ['duty', '## キャッシュ\n\nコミットの前に必ずキャッシュを消す。'],
  ['unsure', '## Speicher\n\nSchlüssel dürfen nie länger als zwanzig Zeichen sein.'],
  ['description', '## Speicher\n\n| Datei | Zweck |\n|---|---|\n| `a.py` | Liest alle Schlüssel |'],
])('a %s in another language: %j', (role, text) => {
  expect(roleOf(`# X\n\n${text}\n`)).toBe(role);
});

test.each([
  [
    '存储',
    '第$天的记录按键排序后分块保存，读取时整块载入内存。',
    '键名不得重复。',
    '任务涉及此主题时，先阅读 [存储.md](agent-docs/存储.md)。',
  ],
  [
    '保存',
    '$日目の記録はキーの順に並び、ブロックごとに読み込まれる。',
    'キーは短くすること。',
    'この内容に関わる作業の前に [保存.md](agent-docs/保存.md) を読むこと。',
  ],
])('the pointer of %s is in the language of the file', async (title, line, rule, pointer) => {
  const items = Array.from({ length: 8 }, (_, at) => `- \`s${at}\`：${line.replace('$', String(at))}`);
  const project = trimmable({ 'CLAUDE.md': `# X\n\n## ${title}\n\n${items.join('\n')}\n- ${rule}\n` });
  await trimmed(project);
  expect(project.read('CLAUDE.md')).toBe(`# X\n\n## ${title}\n\n${pointer}\n\n- ${rule}\n`);
});

test('a rule keeps its subheading and the header of its table, and the page has both too', async () => {
  const head = '| Key | Holds |\n|---|---|\n';
  const [plain, rule] = ['| `a` | the first shard |\n', '| `b` | You must not change it |\n'];
  const more = '| `c` | the third |\n| `d` | the fourth |\n';
  const project = trimmable({
    'CLAUDE.md': guide(`### Shards\n\n${STORAGE}\n\n### Keys\n\n${head}${plain}${rule}${more.trim()}`),
  });
  await trimmed(project);
  expect(project.read('CLAUDE.md')).toContain(`It covers: Shards; Keys.\n\n### Keys\n\n${head}${rule}\n## Conv`);
  expect(project.read('agent-docs/storage.md')).toContain(`### Keys\n\n${head}${plain}${more}`);
});

test('prose that names no code is kept, in whatever words', async () => {
  const advice = 'Work is done only once someone has seen it work, and a green build is no proof of that. '.repeat(8);
  const project = trimmable({ 'CLAUDE.md': guide(about('shard'), `\n## Sign-off\n\n${advice}\n`) });
  expect(await verdicts(project)).toMatchObject({
    Storage: 'agent-docs/storage.md',
    'Sign-off': expect.stringContaining('names little code'),
  });
});

test.each([
  ['Never run the script above on a live shop.', true],
  ['Never empty a live shop.', false],
])('code stays with a rule only if that is about it: %s', async (rule, stays) => {
  const script = '```sh\n./empty.sh --all\n```';
  const project = trimmable({ 'CLAUDE.md': guide(`${STORAGE}\n\n${script}\n\n${rule}`) });
  await trimmed(project);
  expect(project.read('agent-docs/storage.md')).toContain(STORAGE);
  expect(project.read('CLAUDE.md').includes(script)).toBe(stays);
});

test('a question leaves with its answers, and a heading is not kept for the mark of the next section', async () => {
  const [question, mark] = ['What is in a shard?\n\n- `id`\n- `total`', '<!-- tool:start -->'];
  const project = trimmable({ 'CLAUDE.md': guide(`${STORAGE}\n\n### Fields\n\n${question}\n\n${mark}`) });
  await trimmed(project);
  expect(project.read('agent-docs/storage.md')).toContain(`### Fields\n\n${question}`);
  expect(project.read('CLAUDE.md')).toContain(`It covers: Fields.\n\n${mark}\n`);
});

test('the pointer to a list of folders says that it is a map', async () => {
  const items = Array.from({ length: 9 }, (_, at) => `- \`part${at}/\`: the readers and the writers of shard ${at}`);
  const project = trimmable({ 'CLAUDE.md': guide(items.join('\n')) });
  await trimmed(project);
  expect(project.read('CLAUDE.md')).toContain('(agent-docs/storage.md) to find where things are.');
});
