package identity_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/identity"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, identity.Domain, definitions.Exceptions{
		"project":        {definitions.Owner: "it has both parameters, under 0.6.0's names `account` and `domain`"},
		"project_member": {definitions.Tags: "the tags in the reply are the project's"},
	})
}
