export const HELP = {
  program: `
Examples:
  harness-gc                    check this repository
  harness-gc fix                see the safe fixes, and choose
  harness-gc undo               take the last fix back
  harness-gc check --help       the flags of one command

Exit codes:
  0  done    1  findings    2  could not run, or a check failed    3  refused, and nothing changed`,

  check: `
Examples:
  harness-gc check docs/guide.md                         one Markdown file
  harness-gc check --only stale-path,stale-link          two checks
  harness-gc check --only fitness,dead-code              the code itself
  harness-gc check --since origin/main --format github   gate a pull request
  harness-gc check --staged                              gate a commit
  harness-gc check --format sarif --output gc.sarif      for code scanning
  harness-gc check --format html --output gc.html        one page, with trends`,

  fix: `
Examples:
  harness-gc fix                              show the diff; on a terminal, ask
  harness-gc fix --execute                    apply the safe fixes
  harness-gc fix --finding 5f1c0e9a77b2d403   pick a fix that needs review
  harness-gc fix --save-plan plan.json        decide now, apply later`,

  undo: `
Examples:
  harness-gc undo                     restore the files of the last run
  harness-gc undo --to ../originals   get the originals of files that were edited since`,

  log: `
Examples:
  harness-gc log         the runs in this project
  harness-gc log --all   find a run of a project that has moved`,

  apply: `
Example:
  harness-gc fix --save-plan plan.json && harness-gc apply plan.json`,

  init: `
Examples:
  harness-gc init              write HARNESS.md, or add what it lacks
  harness-gc init --workflow   run the rules on GitHub, and gate pull requests
  harness-gc init --hooks      warn each session of stale instructions, and count the use of skills`,

  rules: `
Examples:
  harness-gc rules
  harness-gc rules add "Stale runbooks" --what "Runbooks name live scripts" --tool scripts/check-runbooks.sh`,

  run: `
Examples:
  harness-gc run                              preview all rules; on a terminal, ask
  harness-gc run --due --issues --execute     what a schedule does
  harness-gc run "Convention drift" --agent claude`,

  trust: `
Examples:
  harness-gc trust --dry-run                      see what would run
  harness-gc trust && harness-gc fix --only style-drift`,

  reflections: `
Examples:
  harness-gc reflections read --about "cache eviction"
  harness-gc reflections add --task "Move sessions" --surprise "Staging evicts keys without a TTL"
  harness-gc reflections promote 2026-03-02 --lesson "Always set a TTL"
  harness-gc reflections archive`,

  skills: `
Examples:
  harness-gc skills                          judge each skill by your transcripts
  harness-gc skills mute release-notes       stop paying for one
  harness-gc skills export --output me.json
  harness-gc skills archive --evidence team`,

  store: `
Examples:
  harness-gc store housekeeping
  harness-gc store housekeeping --staleness-review --amend-candidates
  harness-gc store archive-stale --reason "The cart was rewritten"`,

  retention: `
Examples:
  harness-gc retention sweep                            preview, with a reason for each session
  harness-gc retention sweep --user --max-age-days 90   also Codex's and Claude Code's transcripts
  harness-gc retention export ../evidence --since 2026-01-01
  harness-gc retention verify`,

  knowledge: `
Examples:
  harness-gc knowledge sync                             every harness below this folder
  harness-gc knowledge sync --pull --shared /mnt/team --execute`,

  retire: `
Examples:
  harness-gc retire --archive /backups/support-bot
  harness-gc retire --restore /backups/support-bot`,

  fleet: `
Examples:
  harness-gc fleet check ~/src                          every repository in a folder
  harness-gc fleet check --github-org acme --format html --output fleet.html
  harness-gc fleet check repos.txt --queue redis://queue.internal
  harness-gc fleet worker --queue redis://queue.internal`,

  mcp: `
Example:
  harness-gc mcp -C path/to/project`,

  hook: `
It reads the host's JSON on stdin, and always exits with 0. To set it up:
  harness-gc init --hooks`,

  explain: `
Example:
  harness-gc explain stale-path`,
};
