package network_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/simulator"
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

func says(t *testing.T, output, message string) {
	t.Helper()
	if !acctest.Saying(message).MatchString(output) {
		t.Errorf("the output lacks %q:\n%s", message, output)
	}
}

func doesNotSay(t *testing.T, output, message string) {
	t.Helper()
	if acctest.Saying(message).MatchString(output) {
		t.Errorf("the output has %q:\n%s", message, output)
	}
}

// served returns a cloud whose provider runs inside the test, in a role.
func served(t *testing.T, role simulator.Role, options simulator.Options) *acctest.Cloud {
	t.Helper()
	cloud := acctest.New(t, options).As(role)
	cloud.ServeInProcess()
	return cloud
}

// networkBlock is the network cloudstack_network.<name> on an offering.
func networkBlock(name, offering string, arguments ...string) string {
	return block("cloudstack_network."+name, append(arguments, inZone, fmt.Sprintf("name = %q\nnetwork_offering = %q", name, offering))...)
}
