import fs from 'node:fs';
import { join } from 'node:path';
import { type Files, type Project, repository } from './project.ts';

export const LEDGER = '.harness-gc/reviews/CLAUDE.md.jsonl';

export const GUIDE = `# Shop

## Client

A failed call is retried 3 times.

## Parts

There are 2 modules: cart and till. Refunds are not implemented yet.
`;

export const CODE = {
  'src/client.py': `import time\n\nMAX_RETRIES = 3\n\n${'def wait_a_moment():\n    time.sleep(1)\n'.repeat(5)}`,
  'modules/cart/main.py': 'def add_item():\n    pass\n',
  'modules/till/main.py': 'def take_payment():\n    pass\n',
};

export const WITNESSES = [
  { quote: 'retried 3 times', fact: { has: 'MAX_RETRIES = 3', in: 'src/client.py' } },
  { quote: 'There are 2 modules', fact: { paths: 'modules/*/', count: 2 } },
  { quote: 'Refunds are not implemented', fact: { lacks: 'def refund', in: 'modules/**/*.py' } },
];

export function shop(files: Files = {}) {
  return repository({ 'CLAUDE.md': GUIDE, ...CODE, ...files });
}

/** An answer for all that is due. Each item goes to the passages that hold its quotation. */
export function answerFor(project: Project, items: object[], ...args: string[]) {
  const passages = project.json('review', ...args).result.passages.map(({ id, file, line, lastLine }) => {
    const text = project
      .read(file)
      .split('\n')
      .slice(line - 1, lastLine)
      .join('\n');
    const own = items.filter(({ quote }) => text.includes(quote));
    return { id, findings: own.filter((item) => 'message' in item), witnesses: own.filter((item) => 'fact' in item) };
  });
  return { passages };
}

/** Saves an answer outside the project, and returns its path. */
export function saved(project: Project, answer: object | string | Buffer) {
  const file = join(project.sandbox, 'answer.json');
  fs.writeFileSync(file, typeof answer === 'string' || Buffer.isBuffer(answer) ? answer : JSON.stringify(answer));
  return file;
}

/** Reviews what is due, and commits the ledger. */
export function reviewed(project: Project, items: object[] = WITNESSES, ...args: string[]) {
  const { exit, result } = project.json(
    'review',
    ...args,
    '--answer',
    saved(project, answerFor(project, items, ...args)),
    '--execute',
  );
  if (exit !== 0 || result.dropped.length > 0) throw new Error(JSON.stringify(result?.dropped));
  project.commit('Review');
  return project;
}

/**
 * A command for `--agent`. `body` is JavaScript that gets `prompt`, and `passages` with their `id` and `text`, and returns the
 * answer. By default it answers with the items whose quotation a passage holds. `prompts()` lists what it was asked.
 */
export function reader(project: Project, items: object[] = WITNESSES, body = 'return usual;') {
  const [script, log] = [join(project.sandbox, 'reader.cjs'), join(project.sandbox, 'prompts.jsonl')];
  fs.writeFileSync(
    script,
    `const fs = require('node:fs');
    const prompt = fs.readFileSync(0, 'utf8');
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(prompt) + '\\n');
    const passages = [...prompt.matchAll(/<passage id="(\\w+)".*\\n([^]*?)<\\/passage/g)].map(([, id, text]) => ({ id, text }));
    const usual = { passages: passages.map(({ id, text }) => {
      const own = ${JSON.stringify(items)}.filter(({ quote }) => text.includes(quote));
      return { id, findings: own.filter((item) => item.message), witnesses: own.filter((item) => item.fact) };
    }) };
    const answer = (() => { ${body} })();
    console.log(typeof answer === 'string' ? answer : JSON.stringify(answer));`,
  );
  const prompts = () =>
    fs.existsSync(log)
      ? fs
          .readFileSync(log, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { agent: `"${process.execPath}" "${script}"`, prompts };
}
