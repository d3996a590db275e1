# Copy to .github/workflows/jev-latest.yml, and change `evals` to your suite's folder.
name: jev-latest

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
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
      # For a suite that runs your application, install what that needs here too.

      # One request while jev-latest is the baseline's version, and the whole suite once it has moved.
      - id: jevreg
        uses: ./node_modules/jevreg
        with:
          suite: evals
          model: jev-latest
          html: jevreg-report.html
        env:
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}

      # Fails even on a green verdict, since a failed run is what GitHub notifies you of.
      - name: Notice a new version
        if: ${{ !cancelled() }}
        env:
          VERDICT: ${{ steps.jevreg.outputs.verdict }}
          TODAY: ${{ steps.jevreg.outputs.model }}
          BASELINE: ${{ steps.jevreg.outputs.baseline-model }}
        run: |
          if [ -n "$TODAY" ] && [ -n "$BASELINE" ] && [ "$TODAY" != "$BASELINE" ]; then
            echo "::error title=jev-latest moved::It is now $TODAY, and the baseline has $BASELINE. The verdict is $VERDICT."
            exit 1
          fi

      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with:
          name: jevreg-report
          path: jevreg-report.html
          if-no-files-found: ignore
