version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      # Imports point down the layers of docs/architecture.md only.
      rules:
        models:
          files: ["**/ai/**", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/agent, desc: ai is the bottom layer }
            - { pkg: github.com/tau/tau/session, desc: ai is the bottom layer }
            - { pkg: github.com/tau/tau/tools, desc: ai is the bottom layer }
            - { pkg: github.com/tau/tau/harness, desc: ai is the bottom layer }
        loop:
          files: ["**/agent/*.go", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/session, desc: the loop knows only ai }
            - { pkg: github.com/tau/tau/tools, desc: the loop knows only ai }
            - { pkg: github.com/tau/tau/harness, desc: the loop knows only ai }
            - { pkg: github.com/tau/tau/ai/provider, desc: the loop knows only ai }
            - { pkg: github.com/tau/tau/ai/catalog, desc: the loop knows only ai }
        storage:
          files: ["**/session/*.go", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/agent, desc: session knows only ai }
            - { pkg: github.com/tau/tau/tools, desc: session knows only ai }
            - { pkg: github.com/tau/tau/harness, desc: session knows only ai }
        services:
          files: ["**/tools/*.go", "**/internal/proc/**", "**/internal/config/**", "**/internal/auth/**", "**/internal/resource/**", "**/internal/install/**", "**/internal/compact/**", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/harness, desc: these are below the SDK }
        sdk:
          files: ["**/ai/**", "**/agent/*.go", "**/session/*.go", "**/tools/*.go", "**/harness/**", "**/internal/workspace/**", "**/internal/config/**", "**/internal/auth/**", "**/internal/resource/**", "**/internal/compact/**", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/internal/tui/term, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/tui, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/ext/jsrt, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/ext/host, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/front/terminal, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/front/rpc, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/front/web, desc: the SDK links no UI and no JavaScript }
            - { pkg: github.com/tau/tau/internal/ext/bundled, desc: the SDK links no UI and no JavaScript }
        toolkit:
          files: ["**/internal/term/**", "**/internal/tui/**", "**/internal/jsrt/**", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/ai, desc: these know no agent }
            - { pkg: github.com/tau/tau/agent, desc: these know no agent }
            - { pkg: github.com/tau/tau/session, desc: these know no agent }
            - { pkg: github.com/tau/tau/harness, desc: these know no agent }
            - { pkg: github.com/tau/tau/internal/ext/host, desc: these know no agent }
            - { pkg: github.com/tau/tau/internal/front/terminal, desc: these know no agent }
            - { pkg: github.com/tau/tau/internal/front/rpc, desc: these know no agent }
            - { pkg: github.com/tau/tau/internal/front/web, desc: these know no agent }
        bundled:
          files: ["**/internal/builtin/**", "!$test"]
          deny:
            - { pkg: github.com/tau/tau/internal/front/terminal, desc: extensions know no front end }
            - { pkg: github.com/tau/tau/internal/front/rpc, desc: extensions know no front end }
            - { pkg: github.com/tau/tau/internal/front/web, desc: extensions know no front end }
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gocognit]
      # go-json-experiment/json has this option, and staticcheck does not know it yet.
      - text: unknown `embed` tag option
        linters: [staticcheck]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
