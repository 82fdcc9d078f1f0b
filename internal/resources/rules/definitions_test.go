package rules_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/rules"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, rules.Domain, nil)
}
