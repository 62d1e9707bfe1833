version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports go one way, down the list of packages in docs/architecture.md. Each
    # rule names the layer just above its package, and then all above that.
    depguard:
      rules:
        render:
          files: ["**/internal/render/**", "!$test"]
          deny: [&root {pkg: github.com/premain-go/premain$}]
        check:
          files: ["**/internal/check/**", "!$test"]
          deny: [&render {pkg: github.com/premain-go/premain/internal/render}, *root]
        report:
          files: ["**/internal/report/**", "!$test"]
          deny: [&check {pkg: github.com/premain-go/premain/internal/check}, *render, *root]
        process:
          files: ["**/internal/process/**", "!$test"]
          deny: [&report {pkg: github.com/premain-go/premain/internal/report}, *check, *render, *root]
        system:
          files: ["**/internal/system/**", "!$test"]
          deny: [&process {pkg: github.com/premain-go/premain/internal/process}, *report, *check, *render, *root]
        objc:
          files: ["**/internal/objc/**", "!$test"]
          deny: [&system {pkg: github.com/premain-go/premain/internal/system}, *process, *report, *check, *render, *root]
        dyld:
          files: ["**/internal/dyld/**", "!$test"]
          deny: [&objc {pkg: github.com/premain-go/premain/internal/objc}, *system, *process, *report, *check, *render, *root]
        unwind:
          files: ["**/internal/unwind/**", "!$test"]
          deny: [&dyld {pkg: github.com/premain-go/premain/internal/dyld}, *objc, *system, *process, *report, *check, *render, *root]
        event:
          files: ["**/internal/event/**", "!$test"]
          deny: [&unwind {pkg: github.com/premain-go/premain/internal/unwind}, *dyld, *objc, *system, *process, *report, *check, *render, *root]
        cpu:
          files: ["**/internal/cpu/**", "!$test"]
          deny: [&event {pkg: github.com/premain-go/premain/internal/event}, *unwind, *dyld, *objc, *system, *process, *report, *check, *render, *root]
        mem:
          files: ["**/internal/mem/**", "!$test"]
          deny: [&cpu {pkg: github.com/premain-go/premain/internal/cpu}, *event, *unwind, *dyld, *objc, *system, *process, *report, *check, *render, *root]
        link:
          files: ["**/internal/link/**", "!$test"]
          deny: [&mem {pkg: github.com/premain-go/premain/internal/mem}, *cpu, *event, *unwind, *dyld, *objc, *system, *process, *report, *check, *render, *root]
        bundle:
          files: ["**/internal/bundle/**", "!$test"]
          deny: [&link {pkg: github.com/premain-go/premain/internal/link}, *mem, *cpu, *event, *unwind, *dyld, *objc, *system, *process, *report, *check, *render, *root]
        macho:
          files: ["**/internal/macho/**", "!$test"]
          deny: [&bundle {pkg: github.com/premain-go/premain/internal/bundle}, *link, *mem, *cpu, *event, *unwind, *dyld, *objc, *system, *process, *report, *check, *render, *root]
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
