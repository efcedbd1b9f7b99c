# scripts/release runs this, and sets VERSION.
version: 2
project_name: fangems

release:
  disable: true

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/fangems
    targets: [linux_amd64, linux_arm64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/fangems/fangems/internal/batch.versionStamp={{ .Version }}"]

archives:
  - name_template: "fangems_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, deploy/alerts.yml, docs, examples]

checksum:
  name_template: checksums.txt
