// A `node --require` preload that watches the calls by which a process changes files, and makes chosen ones go wrong.
// The rules come as JSON in FAULTS; `faults.ts` has their type. The product knows nothing of this.

const fs = require('node:fs');
const { sep } = require('node:path');

const SYNC_CALLS = 'open writeFile fsync rename link symlink unlink rm rmdir mkdir chmod lchown lutimes'.split(' ');
const CALLBACK_CALLS = ['fsync', 'mkdir', 'rmdir'];
const PROMISE_CALLS = ['copyFile', 'open'];

/** Returns a function that takes the faults out again. */
function install({ under, others = [], trace, rules = [], freeBytes }) {
  const real = { ...fs, promises: { ...fs.promises } };
  const pathsByDescriptor = new Map();
  const seen = rules.map(() => 0);
  let isBusy = false;

  /** The rules that fire at this call. */
  function observe(call, args) {
    const paths = args.slice(0, ['rename', 'link', 'symlink', 'copyFile'].includes(call) ? 2 : 1);
    const named = paths.map((path) => pathsByDescriptor.get(path) ?? String(path));
    if (
      (call === 'open' && args[1] === 'r') ||
      !named.some((path) => [under, ...others].some((top) => path.startsWith(top)))
    )
      return [];
    const line = [call, ...named.map((path) => path.replace(under + sep, '').replaceAll(sep, '/'))].join(' ');
    if (trace) real.appendFileSync(trace, `${line}\n`);
    return rules.filter(({ match = '', nth = 0, onwards }, index) => {
      if (!new RegExp(match).test(line)) return false;
      return onwards ? seen[index]++ >= nth : seen[index]++ === nth;
    });
  }

  function strike({ action, tornAt }, call, args) {
    if (tornAt !== undefined) real.writeFileSync(args[0], args[1].subarray(0, tornAt));
    if (action === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error(`${action}: injected, ${call}`), { code: action, syscall: call });
  }

  /** Node's own functions call each other, and so do these. Only the outermost call counts. */
  function outermost(work) {
    isBusy = true;
    try {
      return work();
    } finally {
      isBusy = false;
    }
  }

  const arrive = ({ barrier }) => outermost(() => real.writeFileSync(`${barrier}.reached`, ''));
  const isOpen = ({ barrier }) => real.existsSync(`${barrier}.open`);

  /** A barrier at an asynchronous call leaves the event loop running, and with it the heartbeat. */
  async function intercept(fired, call, args) {
    for (const rule of fired) {
      if (rule.action !== 'wait') strike(rule, call, args);
      for (arrive(rule); !isOpen(rule); ) await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }

  for (const call of SYNC_CALLS) {
    fs[`${call}Sync`] = (...args) => {
      if (isBusy) return real[`${call}Sync`](...args);
      for (const rule of outermost(() => observe(call, args))) {
        if (rule.action !== 'wait') outermost(() => strike(rule, call, args));
        for (arrive(rule); !isOpen(rule); ) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
      const result = outermost(() => real[`${call}Sync`](...args));
      if (call === 'open') pathsByDescriptor.set(result, String(args[0]));
      return result;
    };
  }
  for (const call of CALLBACK_CALLS) {
    fs[call] = (...args) => {
      const fired = outermost(() => observe(call, args));
      intercept(fired, call, args).then(() => real[call](...args), args.at(-1));
    };
  }
  for (const call of PROMISE_CALLS) {
    fs.promises[call] = async (...args) => {
      const fired = outermost(() => observe(call, args));
      await intercept(fired, call, args);
      return real.promises[call](...args);
    };
  }
  if (freeBytes !== undefined) fs.statfsSync = (path) => ({ ...real.statfsSync(path), bsize: 1, bavail: freeBytes });

  return () => {
    for (const call of [...SYNC_CALLS.map((name) => `${name}Sync`), ...CALLBACK_CALLS, 'statfsSync'])
      fs[call] = real[call];
    for (const call of PROMISE_CALLS) fs.promises[call] = real.promises[call];
  };
}

if (process.env.FAULTS) install(JSON.parse(process.env.FAULTS));
module.exports = { install };
