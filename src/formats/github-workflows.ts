const FOLDER = '.github/workflows';

/** What `uses` takes, or that without its `@REF`. */
export const ACTION_ADDRESS = /^(?:\w[\w-]*\/[\w./-]+(?:@[\w./-]+)?|\.\/[\w./-]*)$/;

// By its commit, since an organisation can refuse any action that is not.
const checkout = `      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          # Findings are proven from history.
          fetch-depth: 0
          persist-credentials: false`;

/** The text of our two workflows, by path. `action` is what `uses` takes. */
export const WORKFLOWS: Record<string, (action: string) => string> = {
  [`${FOLDER}/harness-gc.yml`]: (action) => `name: Harness GC

on:
  # Each rule runs once in its own period, on the first day that this starts.
  schedule:
    - cron: '23 6 * * *'
  workflow_dispatch:

permissions: {}

concurrency:
  group: harness-gc

jobs:
  rules:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # pushes fixes to their own branch
      pull-requests: write
      issues: write
    steps:
${checkout}
      - uses: ${action}
        with:
          command: run
          due: \${{ github.event_name == 'schedule' }}
`,
  [`${FOLDER}/harness-gc-gate.yml`]: (action) => `name: Harness gate

# A merge queue waits for ever on a required check that does not run for it.
on: [pull_request, merge_group]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
${checkout}
      - uses: ${action}
        with:
          command: check
`,
};
