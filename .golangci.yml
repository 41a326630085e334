version: "2"
run:
  build-tags: [live, fleet, apps, server]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [impossibile, commandes] # Italian and French
    staticcheck:
      dot-import-whitelist: [github.com/graphrun/graphrun/internal/testkit/modeltest]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: _test\.go, text: dot-imports }
formatters:
  enable: [gofmt]
