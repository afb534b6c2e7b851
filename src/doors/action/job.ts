import fs from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { textAt } from '../../formats/data.ts';
import { NO_TOKENS } from '../../system/github/target.ts';
import { warn } from '../cli/output.ts';

/** The runner drops a summary of more than a megabyte. */
const MOST_SUMMARY_CHARACTERS = 300_000;

/** What the runner tells a step, and the files through which a step answers. */
export class Job {
  /** Without the token, so that no command or agent is handed it. */
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;

  constructor(private readonly given: NodeJS.ProcessEnv) {
    this.env = { ...given, INPUT_TOKEN: undefined };
    this.cwd = resolve(given.GITHUB_WORKSPACE ?? '.', this.input('working-directory') ?? '.');
  }

  get envWithToken(): NodeJS.ProcessEnv {
    const token = this.input('token');
    return token === undefined ? this.env : { ...this.env, ...NO_TOKENS, GITHUB_TOKEN: token };
  }

  input(name: string): string | undefined {
    return this.given[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() || undefined;
  }

  /** The first choice is the default. */
  choice<Word extends string>(name: string, choices: [Word, ...Word[]]): Word {
    const value = this.input(name)?.toLowerCase() ?? choices[0];
    const chosen = choices.find((choice) => choice === value);
    if (chosen !== undefined) return chosen;
    throw new UserError(`The input "${name}" cannot be "${value}".`, {
      code: 'usage',
      hint: `Choose from: ${choices.join(', ')}.`,
    });
  }

  isOn(name: string, byDefault: boolean): boolean {
    return this.choice(name, byDefault ? ['true', 'false'] : ['false', 'true']) === 'true';
  }

  /** A string of the event that started the workflow. */
  event(...keys: string[]): string | undefined {
    const path = this.env.GITHUB_EVENT_PATH;
    return (path && fs.existsSync(path) && textAt(JSON.parse(fs.readFileSync(path, 'utf8')), ...keys)) || undefined;
  }

  readonly log = (line: string): void => void warn(`${line}\n`);

  summarize(markdown: string): void {
    // Cut between lines, since the text of a code span that is cut in half would be read as Markdown.
    const isLong = markdown.length > MOST_SUMMARY_CHARACTERS;
    const text = isLong
      ? `${markdown.slice(0, markdown.lastIndexOf('\n', MOST_SUMMARY_CHARACTERS))}\n\nThe log has the rest.\n`
      : markdown;
    if (this.env.GITHUB_STEP_SUMMARY) fs.appendFileSync(this.env.GITHUB_STEP_SUMMARY, text);
  }

  output(values: Record<string, string | number>): void {
    const lines = Object.entries(values).map(([name, value]) => `${name}=${String(value).replace(/\s/g, '')}\n`);
    if (this.env.GITHUB_OUTPUT) fs.appendFileSync(this.env.GITHUB_OUTPUT, lines.join(''));
  }
}
