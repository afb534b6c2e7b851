/** A command line after `harness-gc`, and what it is for. A test runs each. */
type Example = [line: string, purpose?: string];

/** By a command's words. One that has subcommands shows the first of each too. */
const EXAMPLES: Record<string, Example[]> = {
  '': [
    ['', 'check this repository'],
    ['fix', 'see the safe fixes, and choose'],
    ['undo', 'take the last fix back'],
    ['check --staged', 'see what a commit would make stale'],
    ['init --hooks', 'tell the agent what it makes stale'],
    ['check --help', 'the flags of one command'],
  ],
  check: [
    ['check docs/guide.md', 'one Markdown file'],
    ['check --only stale-path,stale-link', 'two checks'],
    ['check --only fitness,dead-code', 'the code itself'],
    ['check --since origin/main --format github', 'gate a pull request'],
    ['check --staged', 'gate a commit'],
    ['check --watch', 'keep the report up to date'],
    ['check --format sarif --output gc.sarif', 'for code scanning'],
    ['check --format html --output gc.html', 'one page, with trends'],
  ],
  fix: [
    ['fix', 'show the diff; on a terminal, ask'],
    ['fix --execute', 'apply the safe fixes'],
    ['fix --finding ID', 'pick a fix that needs review'],
    ['fix --save-plan plan.json', 'decide now, apply later'],
    ['fix --format prompt', 'a request on the other findings, for a model'],
  ],
  baseline: [
    ['baseline', "accept today's findings; later, drop the mended ones"],
    ['baseline --add', 'accept new ones too'],
    ['check --no-baseline', 'see what is accepted'],
  ],
  ignore: [['ignore ID --reason "The deploy job writes it"']],
  review: [
    ['review', 'see what is due, and its size'],
    ['review --agent claude', 'have it read, and see the findings'],
    ['review --agent claude --execute', 'record that; answers are not paid for twice'],
    ['review docs --budget 20000 --format prompt', 'a request for any other model'],
  ],
  trim: [
    ['trim', 'see what each section costs, and what could move'],
    ['trim --diff', 'the same, with the lines'],
    ['trim --format prompt', 'a request, for a model to choose'],
    ['trim --execute', 'move them'],
  ],
  undo: [
    ['undo --to ../originals', 'get the originals of files that were edited since'],
    ['undo', 'restore the files of the last run'],
  ],
  log: [
    ['log', 'the runs in this project'],
    ['log --all', 'find a run of a project that has moved'],
  ],
  erase: [
    ['erase', 'see what the journal holds of this project'],
    ['erase --execute', 'erase it; those runs can then not be undone'],
  ],
  apply: [
    ['fix --save-plan plan.json', 'decide now'],
    ['apply plan.json', 'apply later'],
  ],
  init: [
    ['init', 'write HARNESS.md, or add what it lacks'],
    ['init --workflow --action acme/harness-gc@v1', 'run the rules on GitHub, and gate pull requests'],
    ['init --hooks', 'warn each session of stale instructions, and count the use of skills'],
  ],
  rules: [['rules']],
  'rules add': [['rules add "Stale runbooks" --what "Runbooks name live scripts" --tool scripts/check-runbooks.sh']],
  run: [
    ['run', 'preview all rules; on a terminal, ask'],
    ['run --due --issues --execute', 'what a schedule does'],
    ['run "Convention drift" --agent claude', 'one rule, with an agent'],
  ],
  trust: [
    ['trust --dry-run', 'see what would run'],
    ['trust', 'approve it'],
  ],
  'reflections read': [['reflections read --about "cache eviction"'], ['reflections read --all --max-bytes 20000']],
  'reflections add': [['reflections add --task "Move sessions" --surprise "Staging evicts keys without a TTL"']],
  'reflections promote': [['reflections promote 2026-03-02 --lesson "Always set a TTL"']],
  'reflections archive': [['reflections archive --execute']],
  'reflections review': [['reflections review --older-than 90']],
  'reflections consolidate': [['reflections consolidate --session']],
  skills: [['skills', 'judge each skill by your transcripts']],
  'skills archive': [
    ['skills archive', 'the managed skills that have lost their place'],
    ['skills archive release-notes --execute', 'any skill, by name'],
  ],
  'skills mute': [['skills mute release-notes', 'stop paying for one']],
  'skills unmute': [['skills unmute release-notes']],
  'skills restore': [['skills restore old-deploy']],
  'skills adopt': [['skills adopt release-notes']],
  'skills pin': [['skills pin release-notes']],
  'skills unpin': [['skills unpin release-notes']],
  'skills index': [['skills index']],
  'skills export': [['skills export --output me.json']],
  'store housekeeping': [['store housekeeping'], ['store housekeeping --staleness-review --amend-candidates']],
  'store archive-stale': [['store archive-stale --reason "The cart was rewritten"']],
  'store unarchive': [['store unarchive ID']],
  'store amend': [['store amend ID --add-affected-files src/cart.ts']],
  'retention sweep': [
    ['retention sweep', 'preview, with a reason for each session'],
    ['retention sweep --user --max-age-days 90', "also Codex's and Claude Code's transcripts"],
  ],
  'retention purge': [['retention purge --before 2026-01-01']],
  'retention export': [['retention export ../evidence --since 2026-01-01']],
  'retention verify': [['retention verify']],
  'knowledge sync': [
    ['knowledge sync', 'every harness below this folder'],
    ['knowledge sync --push --shared ../team --execute', 'one direction, and a store of your choice'],
  ],
  retire: [
    ['retire --archive ../support-bot-archive --execute', 'archive the harness in this folder'],
    ['retire --restore ../support-bot-archive --execute', 'bring it back'],
  ],
  'fleet check': [
    ['fleet check ~/src', 'every repository in a folder'],
    ['fleet check --github-org acme --format html --output fleet.html'],
    ['fleet check repos.txt --queue redis://queue.internal'],
  ],
  'fleet worker': [['fleet worker --queue redis://queue.internal']],
  lsp: [['lsp', 'for an editor to start; it ends with its stdin']],
  mcp: [['mcp', 'for a host to start; it ends with its stdin']],
  hook: [['init --hooks', 'sets it up']],
  explain: [
    ['explain', 'list the checks'],
    ['explain stale-path', 'the evidence and the fix of one'],
  ],
};

/** As lines of a shell script. */
export function examplesOf(words: string): string[] {
  const inner = Object.entries(EXAMPLES).flatMap(([key, examples]) =>
    key.startsWith(`${words} `) ? examples.slice(0, 1) : [],
  );
  const examples = [...(EXAMPLES[words] ?? []), ...inner];
  const width = Math.max(...examples.map(([line, purpose]) => (purpose ? line.length : 0)));
  return examples.map(([line, purpose]) => `harness-gc ${purpose ? `${line.padEnd(width)}   # ${purpose}` : line}`);
}
