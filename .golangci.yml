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
        baseline:
          files: ["**/internal/baseline/**", "!$test"]
          deny: [&root {pkg: github.com/premain-go/premain$}]
        render:
          files: ["**/internal/render/**", "!$test"]
          deny: [&baseline {pkg: github.com/premain-go/premain/internal/baseline}, *root]
        explain:
          files: ["**/internal/explain/**", "!$test"]
          deny: [&render {pkg: github.com/premain-go/premain/internal/render}, *baseline, *root]
        diff:
          files: ["**/internal/diff/**", "!$test"]
          deny: [&explain {pkg: github.com/premain-go/premain/internal/explain}, *render, *baseline, *root]
        dump:
          files: ["**/internal/dump/**", "!$test"]
          deny: [&diff {pkg: github.com/premain-go/premain/internal/diff}, *explain, *render, *baseline, *root]
        check:
          files: ["**/internal/check/**", "!$test"]
          deny: [&dump {pkg: github.com/premain-go/premain/internal/dump}, *diff, *explain, *render, *baseline, *root]
        report:
          files: ["**/internal/report/**", "!$test"]
          deny: [&check {pkg: github.com/premain-go/premain/internal/check}, *dump, *diff, *explain, *render, *baseline, *root]
        process:
          files: ["**/internal/process/**", "!$test"]
          deny: [&report {pkg: github.com/premain-go/premain/internal/report}, *check, *dump, *diff, *explain, *render, *baseline, *root]
        sandbox:
          files: ["**/internal/sandbox/**", "!$test"]
          deny: [&process {pkg: github.com/premain-go/premain/internal/process}, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        system:
          files: ["**/internal/system/**", "!$test"]
          deny: [&sandbox {pkg: github.com/premain-go/premain/internal/sandbox}, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        objc:
          files: ["**/internal/objc/**", "!$test"]
          deny: [&system {pkg: github.com/premain-go/premain/internal/system}, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        dyld:
          files: ["**/internal/dyld/**", "!$test"]
          deny: [&objc {pkg: github.com/premain-go/premain/internal/objc}, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        unwind:
          files: ["**/internal/unwind/**", "!$test"]
          deny: [&dyld {pkg: github.com/premain-go/premain/internal/dyld}, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        event:
          files: ["**/internal/event/**", "!$test"]
          deny: [&unwind {pkg: github.com/premain-go/premain/internal/unwind}, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        cpu:
          files: ["**/internal/cpu/**", "!$test"]
          deny: [&event {pkg: github.com/premain-go/premain/internal/event}, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        mem:
          files: ["**/internal/mem/**", "!$test"]
          deny: [&cpu {pkg: github.com/premain-go/premain/internal/cpu}, *event, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        debuginfo:
          files: ["**/internal/debuginfo/**", "!$test"]
          deny: [&mem {pkg: github.com/premain-go/premain/internal/mem}, *cpu, *event, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        link:
          files: ["**/internal/link/**", "!$test"]
          deny: [&debuginfo {pkg: github.com/premain-go/premain/internal/debuginfo}, *mem, *cpu, *event, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        bundle:
          files: ["**/internal/bundle/**", "!$test"]
          deny: [&link {pkg: github.com/premain-go/premain/internal/link}, *debuginfo, *mem, *cpu, *event, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
        macho:
          files: ["**/internal/macho/**", "!$test"]
          deny: [&bundle {pkg: github.com/premain-go/premain/internal/bundle}, *link, *debuginfo, *mem, *cpu, *event, *unwind, *dyld, *objc, *system, *sandbox, *process, *report, *check, *dump, *diff, *explain, *render, *baseline, *root]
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
      # Assembly uses much of these packages, and the linter reads only Go.
      - path: internal/(cpu/native|system/fastpath)/
        linters: [unused]
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
