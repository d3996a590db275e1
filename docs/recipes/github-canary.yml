# Copy to .github/workflows/jev-canary.yml, and change `evals` to your suite's folder.
name: jev-canary

on:
  schedule:
    - cron: "41 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  canary:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci

      # Replace this with whatever copies your last two weeks of logs. They are unmasked, so never upload them.
      - run: ./scripts/fetch-logs "$RUNNER_TEMP/logs"

      # Fails on `worse` and on `unclear`. It needs no key.
      - run: npx jevreg canary "$RUNNER_TEMP"/logs/* --at 7d --suite evals --markdown canary.md --html canary.html

      - if: ${{ !cancelled() }}
        run: cat canary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with:
          name: jevreg-canary
          path: canary.html
          if-no-files-found: ignore
