package storage_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/definitions"
	"terraform-provider-cloudstack/internal/resources/storage"
)

func TestDefinitions(t *testing.T) {
	definitions.Check(t, storage.Domain, definitions.Exceptions{
		"attach_volume":     {definitions.Tags: "the tags in the reply are the volume's"},
		"backup_policy":     {definitions.Tags: "the tags in the reply are the instance's"},
		"bucket":            {definitions.Tags: "the reply has the field, but createTags knows no such type"},
		"shared_filesystem": {definitions.Tags: "the reply has the field, but createTags knows no such type"},
		"restore":           {definitions.Search: "the server keeps no record of a restore", definitions.Tags: "the tags in the reply are the instance's"},
		"volume_snapshot":   {definitions.Owner: "the server takes both parameters, and gives the snapshot to the volume's owner anyway"},
	})
}
