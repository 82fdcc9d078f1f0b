package kubernetes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/kubernetes"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, kubernetes.Domain, nil)
}

func TestAClusterMayTakeOverAnHourForEachStep(t *testing.T) {
	schemas, err := acctest.Schemas()
	if err != nil {
		t.Fatal(err)
	}
	blocks := schemas.ResourceSchemas["cloudstack_kubernetes_cluster"].Block.BlockTypes
	timeouts := blocks[slices.IndexFunc(blocks, func(block *tfprotov6.SchemaNestedBlock) bool { return block.TypeName == "timeouts" })]
	for _, operation := range timeouts.Block.Attributes {
		if !strings.Contains(operation.Description, "Defaults to `1h15m`") {
			t.Errorf("%s: %s", operation.Name, operation.Description)
		}
	}
}
