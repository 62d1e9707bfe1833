version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    misspell:
      mode: restricted
    revive:
      rules:
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: superfluous-else
        - name: var-declaration
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Assembly uses much of this package, and the linter reads only Go.
      - path: internal/cpu/native/
        linters: [unused]
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
