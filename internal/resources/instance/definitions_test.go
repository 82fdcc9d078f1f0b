package instance_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/instance"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, instance.Domain, nil)
}
