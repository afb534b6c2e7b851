// Runs the script that is its first argument. From version 22.8 Node keeps the command's compiled code from one run to
// the next, and this does so for older versions. Compiling is a fifth of a short run, and the tests start thousands.
// It also serves as a `--require` preload, but Node 20 fails on any of those in a folder with a broken `package.json`.

const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { basename, dirname, join } = require('node:path');
const { cachedDataVersionTag } = require('node:v8');
const { Script } = require('node:vm');

const FOLDER = join(__dirname, '../../node_modules/.cache/compiled-command');
/** The name of a chunk has the hash of its content. */
const CHUNK = /[\\/]command[\\/][^\\/]+\.cjs$/;
/** V8 compiles a function when it is first called, so one run in this many adds what it has compiled. */
const RENEWED_EVERY = 41;

const unsaved = [];
const compile = Module.prototype._compile;

function compileWithCache(source, filename, ...rest) {
  if (!CHUNK.test(filename)) return compile.call(this, source, filename, ...rest);
  // The tag changes with V8's flags, which some commands set.
  const tag = cachedDataVersionTag();
  const file = join(FOLDER, `${tag}-${basename(filename)}`);
  const cachedData = existsSync(file) ? readFileSync(file) : undefined;
  const script = new Script(Module.wrap(source), { filename, cachedData });
  if (!cachedData || process.pid % RENEWED_EVERY === 0) unsaved.push({ file, tag, script });
  const parameters = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
  return script.runInThisContext().apply(this.exports, parameters);
}

function save() {
  try {
    for (const { file, script } of unsaved.filter(({ tag }) => tag === cachedDataVersionTag())) {
      mkdirSync(FOLDER, { recursive: true });
      writeFileSync(`${file}.${process.pid}`, script.createCachedData());
      renameSync(`${file}.${process.pid}`, file);
    }
  } catch {
    // Some tests run the command with a limit on what it may write. Without the cache it is only slower.
  }
}

if (!Module.enableCompileCache) {
  Module.prototype._compile = compileWithCache;
  process.on('exit', save);
}
if (require.main === module) {
  process.argv.splice(1, 1);
  Module.runMain();
}
