name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - name: Test the Action as it will be released
        run: npm test -- test/action && npm run test:installs
      - name: Put the built Action on the branch `release`
        run: node scripts/release-action.mjs "$RUNNER_TEMP/action" --push
      - name: Attach the package to a GitHub release
        if: github.ref_type == 'tag'
        run: npm pack && gh release create "$GITHUB_REF_NAME" kairos-hive-*.tgz --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
