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
      # One rule for each layer of docs/architecture.md. The lower layers list what they may import, the upper ones what they may not.
      rules:
        base:
          files: ["**/internal/base/**", "!$test"]
          list-mode: lax
          deny: &rest [{ pkg: github.com/tau/tau/, desc: it is not below this layer }]
          allow: [&base github.com/tau/tau/internal/base]
        tui:
          files: ["**/internal/tui/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&tui github.com/tau/tau/internal/tui, *base]
        toolkit:
          files: ["**/internal/toolkit/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&toolkit github.com/tau/tau/internal/toolkit, &ai github.com/tau/tau/ai, *base]
        ai:
          files: ["**/ai/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [*ai, *toolkit, *base]
        agent:
          files: ["**/agent/*.go", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [*ai, *toolkit, *base]
        session:
          files: ["**/session/*.go", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [*ai, *base]
        tools:
          files: ["**/tools/*.go", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&agent github.com/tau/tau/agent, *ai, *toolkit, *base]
        workspace:
          files: ["**/internal/workspace/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&workspace github.com/tau/tau/internal/workspace, &prompt github.com/tau/tau/harness/prompt, &session github.com/tau/tau/session, *ai, *toolkit, *base]
        conversation:
          files: ["**/internal/conversation/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&conversation github.com/tau/tau/internal/conversation, *workspace, *session, *agent, *ai, *toolkit, *base]
        harness:
          files: ["**/harness/**", "!$test"]
          list-mode: lax
          deny: *rest
          allow: [&harness github.com/tau/tau/harness, *conversation, *workspace, &tools github.com/tau/tau/tools, *session, *agent, *ai, *toolkit, *base]
        isolate-audit-export:
          files: ["**/internal/isolate/**", "**/internal/audit/**", "**/internal/export/**", "!$test"]
          deny:
            - &ext { pkg: github.com/tau/tau/internal/ext, desc: it is above this layer }
            - &app { pkg: github.com/tau/tau/internal/app, desc: it is above this layer }
            - &front { pkg: github.com/tau/tau/internal/front, desc: it is above this layer }
            - &backstage { pkg: github.com/tau/tau/internal/conversation/backstage, desc: only harness and app reach into a session }
        ext:
          files: ["**/internal/ext/**", "!$test"]
          deny:
            - *app
            - *front
            - *backstage
        app:
          files: ["**/internal/app/**", "!$test"]
          deny:
            - *front
        front:
          files: ["**/internal/front/**", "**/cmd/tau/**", "!$test"]
          deny:
            - *backstage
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
