name: jevreg
description: Run a Jev regression suite, comment on the pull request, and fail unless it is green or accepted with a reason.

inputs:
  suite:
    description: The suite folder.
    default: .
  working-directory:
    description: The folder that jevreg runs in. Other paths start from here.
    default: .
  against:
    description: A git ref or release to compare with. `auto` is the pull request's target, if any; `none` is the latest baseline.
    default: auto
  model:
    description: Ask this model in place of the settings'.
    default: ""
  answers:
    description: Judge this file of recorded answers, with no network.
    default: ""
  offline:
    description: Send no request. `auto` does so for a fork's or Dependabot's pull request that has no TYPESAFE_API_KEY.
    default: auto
  require-accepted:
    description: Fail unless this very version is archived.
    default: "false"
  lang:
    description: "`en` or `zh`, for the comment, the log and the action's own errors. The default is the setting `language`, then English."
    default: ""
  html:
    description: Write the HTML report to this file.
    default: ""
  junit:
    description: Write JUnit XML to this file.
    default: ""
  comment:
    description: Keep one comment on the pull request up to date.
    default: "true"
  token:
    description: For the comment, which needs `pull-requests` write permission.
    default: ${{ github.token }}

outputs:
  verdict:
    description: green, tradeoff, review, red, incomplete or no-baseline; empty after bad input.
    value: ${{ steps.check.outputs.verdict }}
  model:
    description: The model version that answered.
    value: ${{ steps.check.outputs.model }}
  baseline-model:
    description: The model version of the baseline.
    value: ${{ steps.check.outputs.baseline-model }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JEVREG_SUITE: ${{ inputs.suite }}
        JEVREG_AGAINST: ${{ inputs.against }}
        JEVREG_MODEL: ${{ inputs.model }}
        JEVREG_ANSWERS: ${{ inputs.answers }}
        JEVREG_OFFLINE: ${{ inputs.offline }}
        JEVREG_REQUIRE_ACCEPTED: ${{ inputs.require-accepted }}
        JEVREG_LANG: ${{ inputs.lang }}
        JEVREG_HTML: ${{ inputs.html }}
        JEVREG_JUNIT: ${{ inputs.junit }}
        JEVREG_HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        JEVREG_HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"

    - shell: bash
      env:
        JEVREG_COMMENT: ${{ inputs.comment }}
        JEVREG_LANG: ${{ inputs.lang }}
        JEVREG_TOKEN: ${{ inputs.token }}
        JEVREG_PULL_REQUEST: ${{ github.event.pull_request.number }}
        JEVREG_MARKDOWN: ${{ steps.check.outputs.markdown }}
        JEVREG_NAME: ${{ inputs.working-directory }} ${{ inputs.suite }} ${{ inputs.model }}
        JEVREG_STATUS: ${{ steps.check.outputs.status }}
      run: |
        if [[ $JEVREG_COMMENT != false && -n $JEVREG_PULL_REQUEST ]]; then
          node "$GITHUB_ACTION_PATH/action/comment.mjs" "$JEVREG_MARKDOWN" "$JEVREG_NAME"
        fi
        exit "${JEVREG_STATUS:-3}"
