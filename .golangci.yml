version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - depguard
    - errorlint
    - gocognit
    - gosec
    - lll
    - misspell
    - nolintlint
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 160
    depguard:
      rules:
        legacy-code-stays-in-one-package:
          files: ["!**/internal/legacy/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: new code is written on the Framework
            - pkg: github.com/terraform-providers/terraform-provider-cloudstack
              desc: only internal/legacy imports the 0.6.0 provider
        the-protocol-knows-no-objects:
          files: ["**/internal/service/api/**", "**/internal/userdata/**", "!$test"]
          deny:
            - pkg: terraform-provider-cloudstack/internal
              desc: imports run one way, and end here
        service-knows-no-terraform:
          files: ["**/internal/service/**", "**/internal/userdata/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: the service layer knows no Terraform types
            - pkg: github.com/hashicorp/terraform-plugin-go
              desc: the service layer knows no Terraform types
            - pkg: terraform-provider-cloudstack/internal
              desc: imports run from the service to its own subpackages only
          allow:
            - terraform-provider-cloudstack/internal/service/
          list-mode: lax
        types-do-not-import-upwards:
          files:
            - "**/internal/actions/**"
            - "**/internal/datasources/**"
            - "**/internal/ephemeral/**"
            - "**/internal/functions/**"
            - "**/internal/kit/**"
            - "**/internal/resources/**"
            - "!$test"
          deny:
            - pkg: terraform-provider-cloudstack/internal/provider
              desc: imports run from the provider to its types
            - pkg: terraform-provider-cloudstack/internal/legacy
              desc: native types do not lean on legacy ones
            - pkg: terraform-provider-cloudstack/internal/acctest
              desc: test helpers stay out of the product
        simulator-shares-no-code:
          files: ["**/internal/acctest/simulator/**", "!$test"]
          deny:
            - pkg: terraform-provider-cloudstack/internal/service
              desc: one mistake must not hide in both client and server
            - pkg: terraform-provider-cloudstack/internal/userdata
              desc: one mistake must not hide in both client and server
            - pkg: terraform-provider-cloudstack/internal/kit
              desc: one mistake must not hide in both client and server
            - pkg: github.com/apache/cloudstack-go
              desc: one mistake must not hide in both client and server
  exclusions:
    presets: [std-error-handling]
    rules:
      # Test code runs programs and reads files that it names itself.
      - path: (_test\.go$|^internal/acctest/)
        linters: [gosec]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
