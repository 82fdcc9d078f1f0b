package offering_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/offering"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, offering.Domain, nil)
}
