# Add to .gitlab-ci.yml, and change `evals` to your suite's folder.
# Masked CI/CD variables: TYPESAFE_API_KEY, and for the comment JEVREG_TOKEN, an access token with the `api` scope.
# They must not be protected: a merge request from an ordinary branch does not get protected variables.

# Without this, a merge request gets a second pipeline that holds only jevreg's job and decides the merge by itself,
# whatever your other jobs say. If you have workflow rules already, add the first two to them. A job with `rules` or
# `only` of its own must also match merge requests.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

.jevreg:
  image: node:24
  variables:
    SUITE: evals
    GIT_DEPTH: "0"
  before_script:
    - npm ci
    # For a suite that runs your application, install what that needs here too.
  artifacts:
    when: always
    paths: [jevreg-report.html, jevreg-report.md]
    reports:
      junit: jevreg-junit.xml

jevreg:
  extends: .jevreg
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      status=0
      node_modules/.bin/jevreg check "$SUITE" --junit jevreg-junit.xml || status=$?
      # A merged-results pipeline names the target; any other is compared with where the branch left it.
      node_modules/.bin/jevreg check "$SUITE" --allow-accepted \
        --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" \
        --markdown jevreg-report.md --html jevreg-report.html || status=$?
      node node_modules/jevreg/action/comment.mjs jevreg-report.md "$SUITE"
      exit "$status"

# Needs a pipeline schedule. Fails once jev-latest has moved, even on a green verdict, so that you are told.
jev-latest:
  extends: .jevreg
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - |
      status=0
      node_modules/.bin/jevreg check "$SUITE" --model jev-latest --json --junit jevreg-junit.xml \
        --markdown jevreg-report.md --html jevreg-report.html > jevreg-result.json || status=$?
      [ -s jevreg-result.json ] || exit "$status"
      node -e '
        const { verdict, summary, model, baseline } = require("./jevreg-result.json");
        console.log(`${verdict}: ${summary}`);
        if (model && baseline && model !== baseline.model) {
          console.log(`jev-latest moved: it is now ${model}, and the baseline has ${baseline.model}.`);
          process.exitCode = 1;
        }'
      exit "$status"
