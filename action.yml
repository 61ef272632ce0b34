name: Referee
description: Lint a research paper, and show each finding beside its line. No model, no API key.
branding:
  icon: check-square
  color: blue

inputs:
  paper:
    description: The paper's folder or main file.
    default: .
  select:
    description: Rules or groups to run in place of the defaults, separated by commas.
    default: ""
  extend-select:
    description: Rules or groups to run as well.
    default: ""
  ignore:
    description: Rules or groups to leave out.
    default: ""
  sarif:
    description: A file to write SARIF to, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.15"
        update-environment: false
    # Inputs arrive as variables, so that none is ever read as shell code.
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PAPER: ${{ inputs.paper }}
        SELECT: ${{ inputs.select }}
        EXTEND_SELECT: ${{ inputs.extend-select }}
        IGNORE: ${{ inputs.ignore }}
        SARIF: ${{ inputs.sarif }}
      run: |
        check() {
          "$PYTHON" "$GITHUB_ACTION_PATH/scripts/run.py" check --format "$1" \
            --select="$SELECT" --extend-select="$EXTEND_SELECT" --ignore="$IGNORE" -- "$PAPER"
        }
        if [ -n "$SARIF" ]; then
          check sarif > "$SARIF" || [ $? -eq 1 ]
        fi
        check github
