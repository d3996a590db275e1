# Copy to .github/workflows/jevreg.yml, and change `evals` to your suite's folder.
name: jevreg

on: pull_request

permissions:
  contents: read
  pull-requests: write

# An older run must not overwrite a newer run's comment.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          # The merge commit and its parents, one of which is the target.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      # For a suite that runs your application, install what that needs here too.

      # The action is part of the jevreg package in your devDependencies.
      - uses: ./node_modules/jevreg
        with:
          suite: evals
          html: jevreg-report.html
        env:
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: jevreg-report
          path: jevreg-report.html
          if-no-files-found: ignore
