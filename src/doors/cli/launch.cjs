// Runs the command's chunks. Compiling them would be a third of a small check, so the build saves V8's bytecode.

const fs = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const CHUNKS = join(__dirname, 'command');
/** Bytecode fits only the Node that made it, so none is packed. Any other finds no file, and compiles the source. */
const BYTECODE = `${process.version}-${process.platform}-${process.arch}.bin`;
const loaded = new Map();

function compile(filename, cachedData) {
  return new Script(`(function (require, module) {${fs.readFileSync(filename, 'utf8')}\n})`, { filename, cachedData });
}

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!loaded.has(name)) {
    const filename = join(CHUNKS, name);
    const bytecode = `${filename}.${BYTECODE}`;
    const module = { exports: {} };
    compile(filename, fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined).runInThisContext()(load, module);
    loaded.set(name, module.exports);
  }
  return loaded.get(name);
}

/** A hook runs in every session and must never exit with a usage error, so it does not pass through the command line. */
function doorFor(args) {
  const command = args.find((arg, at) => !arg.startsWith('-') && !/^-(?:C|-now|-format|-output)$/.test(args[at - 1]));
  return command === 'hook' && !args.includes('--help') && !args.includes('-h') ? 'hook' : 'main';
}

function launch(door = doorFor(process.argv.slice(2))) {
  load(`./${door}.js`);
}

function saveBytecode() {
  const { setFlagsFromString } = require('node:v8');
  for (const name of fs.readdirSync(CHUNKS)) {
    // V8 compiles a function on its first call, unless told otherwise. It accepts bytecode only under the default flags.
    setFlagsFromString('--no-lazy');
    const script = compile(join(CHUNKS, name));
    setFlagsFromString('--lazy');
    fs.writeFileSync(join(CHUNKS, `${name}.${BYTECODE}`), script.createCachedData());
  }
}

module.exports = { launch, saveBytecode };
