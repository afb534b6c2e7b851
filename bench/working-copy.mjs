// A clone of a real repository, and the small changes that people make between two checks.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, extname, join, sep } from 'node:path';

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|lua|java|kt|scala|swift|rb|php|cs|c|cc|cpp|h|exs?|dart|zig|r|sh)$/i;
const INSTRUCTIONS = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.claude/CLAUDE.md', '.github/copilot-instructions.md'];
const NAME = /\b[a-z]\w{4,}(?=\(| =)/;
const ENDINGS = ['Again', 'Later', 'Once', 'Safely', 'Early', 'Twice'];
/** A run that has read a file within 20 ms of its change is not cached, and no person is that quick. */
const AFTER_A_CHANGE_MS = 50;
/** Git reads every file again that was written in the same second as its index. */
const AFTER_THE_CLONE_MS = 1000;

const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export class WorkingCopy {
  #draws = 0;
  #sources;

  /** The original is only read. The same seed gives the same changes. */
  constructor(original, root, seed) {
    execFileSync('git', ['clone', '-q', '--shared', original, root], {
      env: { PATH: process.env.PATH },
      stdio: 'pipe',
    });
    this.root = fs.realpathSync(root);
    this.seed = seed;
    const files = this.#git('ls-files', '-z', '--stage')
      .split('\0')
      .flatMap((entry) => /^100\S+ \S+ 0\t(.+)/.exec(entry)?.[1] ?? []);
    const sources = files.filter((path) => SOURCE.test(path));
    this.#sources = sources.length > 0 ? sources : files;
    sleep(AFTER_THE_CLONE_MS);
    this.#git('update-index', '-q', '--refresh');
  }

  /** Adds a line to a source file: one of its own lines, with a name that is new. Returns the file's path. */
  editSource() {
    const { path, lines, at, name } = this.#someLine();
    lines.splice(at + 1, 0, lines[at].replace(name, `${name}${this.#draw(ENDINGS)}${this.#draws}`));
    fs.writeFileSync(join(this.root, path), lines.join('\n'), 'latin1');
    sleep(AFTER_A_CHANGE_MS);
    return path;
  }

  stageEdit() {
    this.#change('add', '--force', '--', this.editSource());
  }

  commitStaged() {
    this.#change('commit', '-q', '--allow-empty', '-m', `Change ${this.#draws}`);
  }

  commitAll() {
    this.#change('add', '--all');
    this.commitStaged();
  }

  commitEdit() {
    this.stageEdit();
    this.commitStaged();
  }

  /** Commits a new file beside a source file, with one of that file's lines and a name that is new. */
  commitNewFile() {
    const { path, lines, at, name } = this.#someLine();
    const newName = `${name}${this.#draw(ENDINGS)}${this.#draws}`;
    const file = join(dirname(path), newName + extname(path));
    fs.writeFileSync(join(this.root, file), `${lines[at].replace(name, newName)}\n`, 'latin1');
    this.#change('add', '--force', '--', file);
    this.commitStaged();
  }

  /** The newest commits that have exactly one parent, oldest first. */
  newestCommits(count) {
    const args = ['rev-list', '--min-parents=1', '--max-parents=1', `--max-count=${count}`, '--reverse', 'HEAD'];
    return this.#git(...args)
      .split('\n')
      .filter(Boolean);
  }

  checkOut(commit) {
    this.#change('checkout', '-q', '--force', '--detach', commit);
  }

  /** Adds a rule that names a file and a name in it, to the largest instruction file at the root. */
  editInstructions() {
    const [file] = INSTRUCTIONS.map((path) => join(this.root, path))
      .filter((path) => fs.existsSync(path) && fs.realpathSync(path).startsWith(this.root + sep))
      .sort((a, b) => fs.statSync(b).size - fs.statSync(a).size);
    const { path, name } = this.#someLine();
    fs.appendFileSync(
      file ?? this.#newInstructions(),
      `\n- Read \`${path}\` before you change how \`${name}\` is used.\n`,
    );
    sleep(AFTER_A_CHANGE_MS);
  }

  /** The name may be that of a link which leads out of the clone. */
  #newInstructions() {
    const file = join(this.root, 'AGENTS.md');
    fs.rmSync(file, { force: true });
    return file;
  }

  #someLine() {
    const path = this.#draw(this.#sources);
    const lines = fs.readFileSync(join(this.root, path), 'latin1').split('\n');
    const withName = [...lines.keys()].filter((at) => lines[at].length < 200 && NAME.test(lines[at]));
    const at = this.#draw(withName) ?? 0;
    return { path, lines, at, name: (NAME.exec(lines[at]) ?? /\w*$/.exec(lines[at]))[0] };
  }

  #draw(items) {
    return items[
      createHash('sha256')
        .update(`${this.seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() % items.length
    ];
  }

  #change(...args) {
    this.#git(...args);
    sleep(AFTER_A_CHANGE_MS);
  }

  #git(...args) {
    const settings = ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0', 'maintenance.auto=false'];
    return execFileSync('git', ['--literal-pathspecs', ...settings.flatMap((one) => ['-c', one]), ...args], {
      cwd: this.root,
      env: { PATH: process.env.PATH },
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    });
  }
}
