version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The layers of docs/architecture.md, from the bottom. Each imports only from
    # itself and those below. The fronts and the tests may import anything.
    depguard:
      rules:
        base:
          list-mode: lax
          files: ["!$test", "${base-path}/engine/**", "${base-path}/internal/textfile/**", "${base-path}/internal/record/**", "${base-path}/internal/commit/**", "${base-path}/internal/rate/**", "${base-path}/internal/outage/**"]
          deny: &project
            - pkg: github.com/fangems/fangems
              desc: it is in a higher layer
          allow:
            - github.com/fangems/fangems/engine
            - github.com/fangems/fangems/internal/textfile
            - github.com/fangems/fangems/internal/record
            - github.com/fangems/fangems/internal/commit
            - github.com/fangems/fangems/internal/rate
            - github.com/fangems/fangems/internal/outage
        data:
          list-mode: lax
          files: ["!$test", "${base-path}/corpus/**", "${base-path}/store/**", "${base-path}/internal/db/**", "${base-path}/migrations/**"]
          deny: *project
          allow:
            - github.com/fangems/fangems/engine
            - github.com/fangems/fangems/internal/textfile
            - github.com/fangems/fangems/internal/record
            - github.com/fangems/fangems/internal/commit
            - github.com/fangems/fangems/internal/rate
            - github.com/fangems/fangems/internal/outage
            - github.com/fangems/fangems/corpus
            - github.com/fangems/fangems/store
            - github.com/fangems/fangems/internal/db
            - github.com/fangems/fangems/migrations
        solving:
          list-mode: lax
          files: ["!$test", "${base-path}/internal/solve/**", "${base-path}/internal/wire/**"]
          deny: *project
          allow:
            - github.com/fangems/fangems/engine
            - github.com/fangems/fangems/internal/textfile
            - github.com/fangems/fangems/internal/record
            - github.com/fangems/fangems/internal/commit
            - github.com/fangems/fangems/internal/rate
            - github.com/fangems/fangems/internal/outage
            - github.com/fangems/fangems/corpus
            - github.com/fangems/fangems/store
            - github.com/fangems/fangems/internal/db
            - github.com/fangems/fangems/migrations
            - github.com/fangems/fangems/internal/solve
            - github.com/fangems/fangems/internal/wire
        tools:
          list-mode: lax
          files: ["!$test", "${base-path}/internal/levels/**", "${base-path}/internal/memo/**", "${base-path}/internal/files/**", "${base-path}/internal/progress/**"]
          deny: *project
          allow:
            - github.com/fangems/fangems/engine
            - github.com/fangems/fangems/internal/textfile
            - github.com/fangems/fangems/internal/record
            - github.com/fangems/fangems/internal/commit
            - github.com/fangems/fangems/internal/rate
            - github.com/fangems/fangems/internal/outage
            - github.com/fangems/fangems/corpus
            - github.com/fangems/fangems/store
            - github.com/fangems/fangems/internal/db
            - github.com/fangems/fangems/migrations
            - github.com/fangems/fangems/internal/solve
            - github.com/fangems/fangems/internal/wire
            - github.com/fangems/fangems/internal/levels
            - github.com/fangems/fangems/internal/memo
            - github.com/fangems/fangems/internal/files
            - github.com/fangems/fangems/internal/progress
        batches:
          list-mode: lax
          files: ["!$test", "${base-path}/scheduler/**", "${base-path}/worker/**", "${base-path}/internal/cluster/**", "${base-path}/internal/batch/**"]
          deny: *project
          allow:
            - github.com/fangems/fangems/engine
            - github.com/fangems/fangems/internal/textfile
            - github.com/fangems/fangems/internal/record
            - github.com/fangems/fangems/internal/commit
            - github.com/fangems/fangems/internal/rate
            - github.com/fangems/fangems/internal/outage
            - github.com/fangems/fangems/corpus
            - github.com/fangems/fangems/store
            - github.com/fangems/fangems/internal/db
            - github.com/fangems/fangems/migrations
            - github.com/fangems/fangems/internal/solve
            - github.com/fangems/fangems/internal/wire
            - github.com/fangems/fangems/internal/levels
            - github.com/fangems/fangems/internal/memo
            - github.com/fangems/fangems/internal/files
            - github.com/fangems/fangems/internal/progress
            - github.com/fangems/fangems/scheduler
            - github.com/fangems/fangems/worker
            - github.com/fangems/fangems/internal/cluster
            - github.com/fangems/fangems/internal/batch
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing
    rules:
      - path: _test\.go
        linters: [gocognit, unparam]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/fangems/fangems

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
