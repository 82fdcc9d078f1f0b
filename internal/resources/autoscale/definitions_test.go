package autoscale_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/autoscale"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, autoscale.Domain, definitions.Exceptions{
		"autoscale_vm_group": {definitions.Tags: "ResourceObjectType.AutoScaleVmGroup has no tag support; the tags in a reply are its rule's"},
	})
}
