name: harness-gc
description: Runs the rules of HARNESS.md, or gates a pull request on what it makes stale. Check out with full history first.
branding:
  icon: trash-2
  color: green

inputs:
  command:
    description: '"run" runs the rules. "check" reports what a pull request makes stale.'
    default: run
  token:
    description: For issues, the branch and the pull request. No command or agent is handed it.
    default: ${{ github.token }}
  working-directory:
    description: The clone, relative to the workspace.
    default: .
  fail-on:
    description: error, warning or never. By default "never" for run, and "error" for check.
  trust:
    description: Lets the commands of rules and the project's own tools run.
    default: "false"
  rules:
    description: For run. The names of rules, one on each line. By default all.
  due:
    description: For run. Only the rules that have not run in their calendar period.
    default: "true"
  issues:
    description: 'For run. Keeps issues for what stays unfixed. Needs "issues: write".'
    default: "true"
  pull-request:
    description: 'For run. Proposes the safe fixes. Needs "contents: write" and "pull-requests: write".'
    default: "true"
  branch:
    description: For run. The branch that holds the fixes.
    default: harness-gc/fixes
  agent:
    description: For run. claude, codex or a command, which an earlier step has installed.
  since:
    description: For check. By default the base of the pull request.
  only:
    description: For check. Check ids or categories.

outputs:
  findings:
    description: How many findings are left.
    value: ${{ steps.main.outputs.findings }}
  pull-request:
    description: The address of the open pull request, if this run had fixes.
    value: ${{ steps.main.outputs.pull-request }}

runs:
  using: composite
  steps:
    - name: Build harness-gc, unless this is a release
      shell: bash
      # The build is started by name, since npm's settings may switch its scripts off.
      run: |
        cd "$GITHUB_ACTION_PATH"
        test -f dist/launch.cjs && exit
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        node scripts/build.mjs

    # Never the whole state folder, which holds what is trusted. A gate also takes what a run of the rules has left.
    - uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      id: cache
      with:
        path: ${{ runner.temp }}/harness-gc/cache-v1
        key: harness-gc-cache-${{ runner.os }}-${{ inputs.command }}-${{ github.sha }}
        restore-keys: |
          harness-gc-cache-${{ runner.os }}-${{ inputs.command }}-
          harness-gc-cache-${{ runner.os }}-

    # Undo ends with the job, but the times of the last runs are kept.
    - if: inputs.command == 'run'
      uses: actions/cache/restore@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/harness-gc/last-runs
        key: harness-gc-last-runs-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: harness-gc-last-runs-${{ github.job }}-

    - id: main
      name: Run harness-gc
      shell: bash
      run: node "$GITHUB_ACTION_PATH/bin/action.cjs"
      env:
        NODE_USE_ENV_PROXY: "1"
        HARNESS_GC_STATE: ${{ runner.temp }}/harness-gc
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_TRUST: ${{ inputs.trust }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_DUE: ${{ inputs.due }}
        INPUT_ISSUES: ${{ inputs.issues }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ONLY: ${{ inputs.only }}

    # The step above has taken out of the cache what other jobs must not get.
    - if: ${{ !cancelled() && steps.main.outputs.save-cache == 'true' && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/harness-gc/cache-v1
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - if: ${{ !cancelled() && steps.main.outputs.save-last-runs == 'true' && inputs.command == 'run' }}
      uses: actions/cache/save@cdf6c1fa76f9f475f3d7449005a359c84ca0f306 # v5.0.3
      with:
        path: ${{ runner.temp }}/harness-gc/last-runs
        key: harness-gc-last-runs-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
