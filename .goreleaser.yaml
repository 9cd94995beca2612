version: 2
project_name: loopsim

before:
  hooks:
    - go run ./cmd/internal/extras extras
    - go run ./cmd/build-engine extras/loopsim-engine

builds:
  - main: ./cmd/loopsim
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # No version is passed in: Go stamps it from git, as it does for `go install`.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - README.md
      - docs
      - {src: extras/completions, dst: completions}
      - {src: extras/loopsim-engine, dst: loopsim-engine}
      - {src: extras/man, dst: man}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
