// A `node --require` preload that gives the file system one habit of another system, as HABIT names it.

const fs = require('node:fs');

const { readdirSync, renameSync } = fs;
const asWindows = () => Object.defineProperty(process, 'platform', { value: 'win32' });

function listAs(change) {
  fs.readdirSync = (folder, options) =>
    readdirSync(folder, options).map((found) => (options?.withFileTypes ? Object.assign(found, change(found)) : found));
}

function holdOpen(times, meanwhile = () => undefined) {
  let left = times;
  asWindows();
  fs.renameSync = (from, to) => {
    if (!to.endsWith('CLAUDE.md') || left-- <= 0) return renameSync(from, to);
    meanwhile(to);
    throw Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
  };
}

const HABITS = {
  'other-case': () => listAs(({ name }) => ({ name: name.replace(/^docs$/, 'Docs') })),
  decomposed: () => listAs(({ name }) => ({ name: name.normalize('NFD') })),
  onedrive() {
    asWindows();
    listAs(() => ({ isFile: () => false, isDirectory: () => false, isSymbolicLink: () => true }));
  },
  scanner: () => holdOpen(2),
  writer: () => holdOpen(1, (file) => fs.appendFileSync(file, 'Mine.\n')),
  windows: asWindows,
};

HABITS[process.env.HABIT]();
