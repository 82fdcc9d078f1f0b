VERSION := 1.0.0

# The program that demo, sweep, matrix, testacc, live, conformance and bench drive: terraform or tofu.
CLI ?= terraform
# The tag of Apache's simulator image that live starts.
RELEASE ?= 4.22.0.0
# Where install puts the provider. Both programs look here by themselves.
MIRROR ?= $(HOME)/.terraform.d/plugins

ifeq ($(filter terraform tofu,$(CLI)),)
$(error CLI must be terraform or tofu, not "$(CLI)")
endif

TOOLS := $(CURDIR)/.tools/bin
PROVIDER := $(CURDIR)/bin/terraform-provider-cloudstack
SIMULATOR := $(CURDIR)/bin/simulator
LIVE := $(CURDIR)/bin/live
LEGACY := $(CURDIR)/bin/legacy/terraform-provider-cloudstack

# lint runs go vet in full, the test cache cannot see the CLI change, and tests spend much of their time waiting.
GO_TEST := go test -vet=off -count=1 -parallel 4
# The race detector needs everything compiled again for a few short tests, which is quicker without inlining.
RACE := -race -gcflags=all=-l
# The packages that start goroutines. Of those that drive a CLI, a few tests that reach them are enough.
RACE_PACKAGES := ./internal/service/... ./internal/acctest/simulator/...
RACE_CLI_PACKAGES := ./internal/resources/instance ./internal/resources/rules ./internal/resources/compute
RACE_CLI_TESTS := TestTagsChangeBesideOtherEdits|TestEgressFirewallKeepsTheServersQueueFull|TestScheduleIsFoundAmongInstances
OPENTOFU_TESTS := Contract|Released|LifeCycle|TakeOver|Function|Secret|Ephemeral|Generat|WriteOnly|Examples
# Of a contract, only the life cycle is repeated on OpenTofu. CLI=tofu runs the rest in sweep and matrix.
OPENTOFU_SKIPS := Contract$$/^(take-over|sweep|matrix|explore.*)$$

export CHECKPOINT_DISABLE := 1
export TF_CLI_CONFIG_FILE := $(CURDIR)/scripts/offline.tfrc
# Tests reach the cloud in the environment only where a recipe sets this itself.
unexport CLOUDSTACK_TEST_LIVE

.PHONY: build demo sandbox test quick race sweep explore matrix testacc testacc-clean live conformance bench lint docs docs-check install uninstall package \
	release-check clean help simulator legacy release-files terraform tofu golangci-lint actionlint tfplugindocs live-helper

build: ## Build the provider into bin/
	go build -ldflags "-X main.version=$(VERSION)" -o "$(PROVIDER)" .

demo: build simulator $(CLI) ## Apply and destroy examples/quickstart on the simulator
	@scripts/demo.sh "$(TOOLS)/$(CLI)" $(VERSION)

sandbox: build simulator ## Serve the simulator, and print how to try your own configuration on it
	@scripts/sandbox.sh

test: terraform tofu ## Run all tests on Terraform and the main ones on OpenTofu, on the simulator
	TF_ACC_TERRAFORM_PATH="$(TOOLS)/terraform" $(GO_TEST) -timeout 30m ./...
	TF_ACC_TERRAFORM_PATH="$(TOOLS)/terraform" $(GO_TEST) -timeout 30m $(RACE) $(RACE_PACKAGES)
	TF_ACC_TERRAFORM_PATH="$(TOOLS)/tofu" $(GO_TEST) -timeout 30m -run '$(OPENTOFU_TESTS)' -skip '$(OPENTOFU_SKIPS)' $(ACCEPTANCE_PACKAGES)

quick: terraform ## Run one domain's contracts, or what TESTFLAGS names, on Terraform (PKG=network)
	@test -d "internal/resources/$(PKG)/testdata" || { echo "PKG must name a folder in internal/resources" >&2; exit 2; }
	TF_ACC_TERRAFORM_PATH="$(TOOLS)/terraform" $(GO_TEST) -run 'Contract$$' $(TESTFLAGS) ./internal/resources/$(PKG)

race: terraform ## Run the race detector on the provider as the CLI drives it (slow to compile; CI covers the service layer)
	TF_ACC_TERRAFORM_PATH="$(TOOLS)/terraform" $(GO_TEST) -timeout 30m $(RACE) -run '$(RACE_CLI_TESTS)' $(RACE_CLI_PACKAGES)
	$(GO_TEST) $(RACE) ./internal/acctest/conformance

sweep: $(CLI) ## Fail every call of every type in turn, with a second writer and a late server (slow; not in CI)
	TEST_LONG_SWEEP=1 TF_ACC_TERRAFORM_PATH="$(TOOLS)/$(CLI)" $(GO_TEST) -timeout 60m -run 'Contract$$/^sweep$$|^TestSweep$$' $(TESTFLAGS) ./internal/resources/...

# Most of an exploration's time goes to waiting, for timeouts and polls.
explore: terraform ## Make every move with every argument (slow; CI runs a sample. PKG, MOVES and TESTFLAGS narrow it)
	$(if $(LIVE_CLOUD),CLOUDSTACK_TEST_LIVE=1) TEST_EXPLORE='$(or $(value MOVES),.)' TF_ACC_TERRAFORM_PATH="$(TOOLS)/terraform" \
		$(GO_TEST) $(if $(LIVE_CLOUD),-p 1 -timeout 0,-parallel 24 -timeout 2h) -run 'Contract$$/^explore' $(TESTFLAGS) ./internal/resources/$(or $(PKG),...)

matrix: $(CLI) ## Run every type's contract on the oldest and newest release, by role and hypervisor (slow; CI runs one cell)
	TEST_MATRIX=1 TF_ACC_TERRAFORM_PATH="$(TOOLS)/$(CLI)" $(GO_TEST) -timeout 60m \
		-run 'Contract$$/^matrix$$|^TestOlderReleasesMatchTheirDescriptions$$' $(TESTFLAGS) ./internal/resources/... ./internal/acctest/simulator

testacc: $(CLI) ## Run the acceptance tests against the real cloud that CLOUDSTACK_API_URL names
	@: "$${CLOUDSTACK_API_URL:?}" "$${CLOUDSTACK_API_KEY:?}" "$${CLOUDSTACK_SECRET_KEY:?}"
	CLOUDSTACK_TEST_LIVE=1 TF_ACC_TERRAFORM_PATH="$(TOOLS)/$(CLI)" $(GO_TEST) -timeout 4h -p 1 -v $(TESTFLAGS) $(ACCEPTANCE_PACKAGES)

testacc-clean: live-helper ## Delete what a broken run of testacc left on that cloud
	@"$(LIVE)" sweep

live: live-helper $(CLI) ## Run testacc against Apache's simulator image, in Docker (RELEASE=tag chooses another)
	@scripts/live.sh $(RELEASE) make testacc CLI=$(CLI) TESTFLAGS='$(subst ','\'',$(value TESTFLAGS))'

conformance: build $(CLI) ## Run the 0.6.0 provider's own tests against it and against this one
	go run ./internal/acctest/conformance -provider "$(PROVIDER)" -cli "$(TOOLS)/$(CLI)"

bench: build legacy $(CLI) ## Compare speed with the 0.6.0 provider (LIVE_CLOUD=1 on a real server; BENCHFLAGS=-help lists the options)
	go run ./internal/acctest/bench -provider "$(PROVIDER)" -legacy "$(LEGACY)" -cli "$(TOOLS)/$(CLI)" $(if $(LIVE_CLOUD),-live) $(BENCHFLAGS)

# A cache that checkouts share reports findings under the wrong paths.
lint: golangci-lint actionlint ## Run go vet, golangci-lint and actionlint
	go vet ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" "$(TOOLS)/golangci-lint" run ./...
	"$(TOOLS)/actionlint" .github/workflows/*.yml

docs: build terraform tfplugindocs ## Generate docs/ from the schema, templates/ and examples/
	@scripts/docs.sh write

docs-check: build terraform tfplugindocs ## Check that docs/ is current and fit for the registry
	@scripts/docs.sh check

install: release-files ## Install into the local plugin mirror (MIRROR=dir chooses another)
	@scripts/mirror.sh install $(VERSION) "$(MIRROR)"

uninstall: ## Remove from the local plugin mirror
	@scripts/mirror.sh uninstall $(VERSION) "$(MIRROR)"

package: release-files ## Write this platform's zip and checksums into dist/
	@scripts/package.sh $(VERSION)

release-check: package simulator terraform tofu ## Apply the quick start from the zip and from a clone, on both programs
	@scripts/release-check.sh $(VERSION)

clean: ## Remove everything that make built or fetched
	rm -rf bin dist .tools

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile
	@echo "CLI=tofu runs demo, sweep, matrix, testacc, live, conformance and bench on OpenTofu."

# The packages whose tests drive a CLI.
ACCEPTANCE_PACKAGES = $(shell go list -f '{{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}} ' ./... \
	| awk '/ terraform-provider-cloudstack\/internal\/acctest / { print $$1 }')

simulator:
	go build -o "$(SIMULATOR)" ./internal/acctest/cmd/simulator

live-helper:
	go build -o "$(LIVE)" ./internal/acctest/cmd/live

legacy:
	go build -o "$(LEGACY)" github.com/terraform-providers/terraform-provider-cloudstack

# What a release archive holds, built with the flags of .goreleaser.yml.
release-files:
	@rm -rf bin/release && mkdir -p bin/release
	CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$(VERSION)" \
		-o bin/release/terraform-provider-cloudstack_v$(VERSION)$(shell go env GOEXE) .
	@cp LICENSE NOTICE bin/release
	@scripts/licenses.sh bin/release/THIRD_PARTY_LICENSES

terraform tofu golangci-lint actionlint:
	@scripts/tool.sh $@

tfplugindocs:
	go -C tools build -o "$(TOOLS)/tfplugindocs" github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs
