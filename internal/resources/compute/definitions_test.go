package compute_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/compute"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, compute.Domain, nil)
}
