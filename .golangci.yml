version: "2"
linters:
  default: standard
  enable:
    [bodyclose, containedctx, copyloopvar, durationcheck, errorlint, gocritic, misspell, modernize, nilerr, revive, unconvert]
  settings:
    errcheck:
      # These end a process or serve a test's page; the assertion that follows shows a failure.
      exclude-functions: [(*os.Process).Kill, (*os.Process).Signal, (*os/exec.Cmd).Wait, syscall.Kill, io.WriteString]
    gocritic:
      disabled-checks: [mapKey] # Tables of untidy input have such keys on purpose.
    staticcheck:
      # Errors are sentences for agents and people, and some must start with a capital.
      checks: [all, -ST1005, -QF1008]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: indent-error-flow
        - name: redefines-builtin-id
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      # Roots are deprecated in the newest protocol, but they are how clients name their workspace.
      - { path: relay/server/, linters: [staticcheck], text: SA1019 }
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mcpextension/mcp-extension]
