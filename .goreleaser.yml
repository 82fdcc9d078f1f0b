# Builds a release in the form that the Terraform and OpenTofu registries take.
version: 2
project_name: terraform-provider-cloudstack

before:
  hooks:
    - scripts/licenses.sh bin/THIRD_PARTY_LICENSES

builds:
  - binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [darwin, freebsd, linux, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - LICENSE
      - NOTICE
      - src: bin/THIRD_PARTY_LICENSES
        strip_parent: true

checksum:
  algorithm: sha256
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  # The registries require this name of the repository.
  github:
    owner: '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "cloudstack" }}'
    name: terraform-provider-cloudstack
  draft: true
  extra_files: *manifest

changelog:
  use: git
