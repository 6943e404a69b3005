version: "2"
run:
  build-tags: [live]
linters:
  default: standard
  enable: [copyloopvar, durationcheck, errorlint, gocritic, intrange, misspell, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        # These keep their error for Flush, or never fail.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
        - (*terminal-capture/internal/vt/term.Terminal).Write
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
