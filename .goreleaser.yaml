# goreleaser release --snapshot --clean builds the archives in dist/ and publishes nothing.
version: 2
project_name: premain

before:
  hooks:
    - sh -c 'scripts/notices > THIRD-PARTY-NOTICES'

builds:
  - main: ./cmd/premain
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    # The go command records the tag as the version, here as under go install.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  # No version in the name, so that releases/latest/download/NAME stays a valid address.
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, THIRD-PARTY-NOTICES, README.md, docs, examples]

checksum:
  name_template: checksums.txt
