# Does nothing until the repository's variable PUBLISH_TO_NPM is "true". CONTRIBUTING.md says how to give it the rights.
name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The tag was built on someone's machine. Provenance should mean that the source gives the same.
  rebuild:
    if: vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check out the source
        run: |
          git checkout --quiet --detach HEAD^
          git tag --delete "$GITHUB_REF_NAME"
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - name: Build it again, and compare
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          npm run release
          git diff --stat --exit-code "$GITHUB_SHA" "$GITHUB_REF_NAME"

  # A job of its own, so that no development tool runs with the right to publish.
  publish:
    needs: rebuild
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      # In an archive, git writes the id of the commit into the release's record.
      - name: Export the tag
        run: git archive --prefix=package/ HEAD | tar -x -C "$RUNNER_TEMP"
      - run: npm publish --provenance --access public
        working-directory: ${{ runner.temp }}/package
        env:
          # Needed only while npm does not trust this workflow, as for the first version.
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
