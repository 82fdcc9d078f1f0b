package network_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-cloudstack/internal/acctest"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// block is a resource, such as block("cloudstack_vpc.main", `name = "main"`).
func block(address string, arguments ...string) string {
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", kind, name, strings.Join(arguments, "\n"))
}

const inZone = `zone = "Sandbox-simulator"`

const unchanged = "0 to add, 0 to change, 0 to destroy"

func importBlocks(ids map[string]string, more string) string {
	var blocks strings.Builder
	for address, id := range ids {
		fmt.Fprintf(&blocks, "import {\n to = %s\n id = %q\n %s\n}\n", address, id, more)
	}
	return blocks.String()
}

// generatedPlan imports resources by their bare IDs, with the configuration that the CLI writes for them.
func generatedPlan(cloud *acctest.Cloud, ids map[string]string) string {
	return cloud.Workspace().Configure(importBlocks(ids, "provider = cloudstack")).Run("plan", "-generate-config-out=generated.tf")
}

// imported is a check that imports the step's resources into an empty state. Neither
// their configuration, with IDs in place of instances, nor a generated one may plan a change.
func imported(t *testing.T, cloud *acctest.Cloud, config string, addresses ...string) resource.TestCheckFunc {
	return acctest.Then(func() {
		ids := map[string]string{}
		for _, address := range addresses {
			ids[address] = cloud.ID(address)
		}
		config = regexp.MustCompile(`cloudstack_instance\.\w+\.id`).ReplaceAllStringFunc(config, func(reference string) string {
			return strconv.Quote(cloud.ID(strings.TrimSuffix(reference, ".id")))
		})
		says(t, cloud.Workspace().Configure(config+importBlocks(ids, "")).Run("plan"), unchanged)
		says(t, generatedPlan(cloud, ids), unchanged)
	})
}

// plans joins the expectations of a plan.
func plans(expectations ...resource.ConfigPlanChecks) (joined resource.ConfigPlanChecks) {
	for _, expectation := range expectations {
		joined.PreApply = append(joined.PreApply, expectation.PreApply...)
	}
	return joined
}

func created(addresses ...string) resource.ConfigPlanChecks {
	return acctest.Plans(plancheck.ResourceActionCreate, addresses...)
}

func replaced(addresses ...string) resource.ConfigPlanChecks {
	return acctest.Plans(plancheck.ResourceActionReplace, addresses...)
}

// held returns what the server holds of a resource outside projects.
func held[T any](cloud *acctest.Cloud, command, address string) T {
	return acctest.One[T](cloud, command, "id", cloud.ID(address))
}

func says(t *testing.T, output, message string) {
	t.Helper()
	if !acctest.Saying(message).MatchString(output) {
		t.Errorf("the output lacks %q:\n%s", message, output)
	}
}
