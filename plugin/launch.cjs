// Claude Code copies a plugin and installs its dependencies, but builds nothing. A copy of the source has no `dist`,
// so the first start builds the command, without the network. A release is built, and does without this file.

const fs = require('node:fs');
const { join } = require('node:path');

const ROOT = join(__dirname, '..');
const OWN_BUILD = join(ROOT, 'node_modules/.harness-gc');

function build() {
  // The hook and the MCP server start together, so each builds apart and the first to finish wins.
  const draft = `${OWN_BUILD}-${process.pid}`;
  const env = { ...process.env, HARNESS_GC_DIST: draft };
  try {
    require('node:child_process').execFileSync(process.execPath, ['scripts/build.mjs'], {
      cwd: ROOT,
      env,
      stdio: 'ignore',
    });
    fs.renameSync(draft, OWN_BUILD);
  } catch {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

function findLauncher() {
  return [join(ROOT, 'dist'), OWN_BUILD].map((folder) => join(folder, 'launch.cjs')).find(fs.existsSync);
}

if (!findLauncher() && fs.existsSync(join(ROOT, 'node_modules/rolldown'))) build();
const launcher = findLauncher();
const complaint = `harness-gc: the plugin is not built. Run \`npm ci\` in ${ROOT}`;
if (launcher) {
  require(launcher);
} else if (process.argv[2] === 'hook') {
  // The other hooks would repeat it in every turn.
  if (process.argv[3] === 'session-start') console.log(JSON.stringify({ systemMessage: complaint }));
} else {
  console.error(complaint);
  process.exitCode = 2;
}
