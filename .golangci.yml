version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      # avo is made to be imported this way, so that generators read like assembly.
      - source: github.com/mmcloughlin/avo
        text: dot-imports
formatters:
  enable:
    - gofmt
