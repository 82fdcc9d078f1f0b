package storage_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/storage"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, storage.Domain, nil)
}
