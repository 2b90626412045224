version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  settings:
    errcheck:
      # Results go through writers that keep their first error, or into memory.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
formatters:
  enable: [gofmt]
