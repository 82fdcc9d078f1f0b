package image_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/image"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, image.Domain, nil)
}
