package settings_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/settings"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, settings.Domain, nil)
}
