package infrastructure_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	domain "terraform-provider-cloudstack/internal/resources/infrastructure"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, domain.Domain, definitions.Exceptions{
		"zone": {definitions.Tags: "the reply has the field, but ResourceTag.ResourceObjectType.Zone does not support tags"},
	})
}
