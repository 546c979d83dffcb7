version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - misspell # with no locale set, it allows British spelling
    - revive
    - unconvert
    - unparam

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
