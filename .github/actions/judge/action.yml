name: judge
description: Installs or restores the judge, and grades with it.

inputs:
  arguments:
    description: What follows `judge`. Quotes group words, and nothing is expanded.
    default: "."
  archives:
    description: >-
      A URL or a folder that has the archives of a release. By default they come from the release with this
      action's own tag. Without any, the judge is built from this action's source, once.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      env:
        JUDGE_ARCHIVES: ${{ inputs.archives }}
      run: echo "key=$("$GITHUB_ACTION_PATH/install" --key)" >>"$GITHUB_OUTPUT"
    - id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/judge
        key: judge-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - shell: bash
      env:
        JUDGE_ARCHIVES: ${{ inputs.archives }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        if [[ -z $JUDGE_ARCHIVES && $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
          JUDGE_ARCHIVES=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF
        fi
        "$GITHUB_ACTION_PATH/install" "$RUNNER_TEMP/judge"
        echo "$RUNNER_TEMP/judge/bin" >>"$GITHUB_PATH"
    # Saved before grading, so that a job that fails doesn't have to build it again.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/judge
        key: ${{ steps.restore.outputs.cache-primary-key }}
    - shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/grade"'
