package storage_test

import (
	"fmt"
	"maps"

	"terraform-provider-cloudstack/internal/acctest"
	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func anotherInstance(s *contract.Site, first string) contract.Sample {
	return contract.Another(first, func() string { return s.Instance(s.Network(2)) })
}

func backupPolicySamples(s *contract.Site, instanceID string) contract.Samples {
	return contract.Samples{
		"virtual_machine_id": anotherInstance(s, instanceID),
		"backup_offering":    contract.Untried("the inventory has one backup offering"),
		"schedule": contract.Values(
			contract.Args("interval_type", "DAILY", "schedule", "30:02", "timezone", "UTC"),
			contract.Args("interval_type", "WEEKLY", "schedule", "00:04:1", "timezone", "Europe/Berlin")),
		"schedule.max_backups": contract.Values("2", "3"),
		"schedule.quiesce":     contract.Untried("it needs the NAS provider"),
	}
}

func bucketSamples(s *contract.Site) contract.Samples {
	return contract.Samples{
		"name":             contract.Texts(s.Name("logs"), s.Name("other")),
		"object_store":     contract.Untried("the inventory has one object store"),
		"quota":            contract.Values("10", "20"),
		"store_secret_key": contract.Flag(),
		"policy":           contract.Texts("public", "private"),
		"encryption":       contract.Flag(),
		"versioning":       contract.Flag(),
		"object_locking":   contract.Flag(),
	}
}

func snapshotPolicySamples(s *contract.Site, volumeID string) contract.Samples {
	return contract.Samples{
		"volume_id":     contract.Another(volumeID, s.UsedVolume),
		"interval_type": contract.Texts("WEEKLY", "MONTHLY").Beside(`schedule = "00:02:1"`),
		"max_snaps":     contract.Values("2", "3"),
		"schedule":      contract.Texts("00:02", "15:04"),
		"timezone":      contract.Texts("UTC", "Europe/Berlin"),
		"custom_id":     contract.Texts("nightly", "daily"),
		"zone_ids":      contract.Untried("the inventory has one zone"),
	}
}

func volumeSnapshotSamples(s *contract.Site, volumeID string) contract.Samples {
	zones := contract.Lists(simulator.SecurityGroupZone, simulator.BasicZone)
	if acctest.Live() {
		zones = contract.Untried("a real server's Simulator copies no snapshot")
	}
	return contract.Samples{
		"volume_id":    contract.Another(volumeID, s.UsedVolume),
		"name":         contract.Texts(s.Name("before"), s.Name("after")),
		"zones":        zones,
		"async_backup": contract.Flag(),
		"quiesce":      contract.Untried("it needs a storage plugin that can quiesce"),
	}
}

func instanceSnapshotSamples(s *contract.Site, instanceID string) contract.Samples {
	return contract.Samples{
		"virtual_machine_id": anotherInstance(s, instanceID),
		"name":               contract.Texts("before", "after"),
		"description":        contract.Texts("first", "second"),
		"snapshot_memory":    contract.Flag(),
		"quiesce":            contract.Flag(),
	}
}

// dataVolumeSamples takes the argument that gives a volume an offering with custom IOPS.
func dataVolumeSamples(s *contract.Site, customIOPS func() string) contract.Samples {
	small := s.DiskGiB(s.SmallDisk)
	iops := func(a, b, beside string) contract.Sample {
		return contract.Lazy(func() contract.Sample { return contract.Values(a, b).Beside(customIOPS()) }).Beside(contract.Args("size", fmt.Sprint(small)) + beside)
	}
	return contract.Samples{
		"name":              contract.Texts(s.Name("data"), s.Name("renamed")),
		"size":              contract.Texts(fmt.Sprint(small+1), fmt.Sprint(small+2)),
		"shrink_ok":         contract.Flag(),
		"auto_migrate":      contract.Flag(),
		"min_iops":          iops("100", "200", "max_iops = 500"),
		"max_iops":          iops("500", "600", "min_iops = 100"),
		"storage_id":        contract.Untried("only a root administrator may choose a pool"),
		"delete_protection": contract.Untried("a protected volume cannot be cleared away after a move"),
	}
}

// imageSample makes two URLs of images, which the zone takes once it has a cluster for their format.
func imageSample(s *contract.Site) contract.Sample {
	addKVMCluster(s)
	return contract.Texts(imageURL(s, "first"), imageURL(s, "second")).
		Beside(s.InProject() + contract.Args("format", "QCOW2") + "size = null\ndisk_offering = null\nattach = null\nvirtual_machine_id = null")
}

func diskSamples(s *contract.Site, one, two string) contract.Samples {
	samples := dataVolumeSamples(s, func() string { return contract.Args("disk_offering", simulator.CustomIOPSDisk) })
	maps.Copy(samples, contract.Samples{
		"attach":             contract.Flag(),
		"virtual_machine_id": contract.Texts(one, two),
		"device_id":          contract.Values("2", "4"),
		"disk_offering":      contract.Texts(s.SmallDisk, s.MediumDisk).Beside("size = null"),
		"reattach_on_change": contract.Flag(),
		"url":                contract.Lazy(func() contract.Sample { return imageSample(s) }),
		"format":             contract.Untried("each format needs a hypervisor and an image of its own"),
		"checksum":           contract.Untried("an image has one checksum"),
		"snapshot_id":        contract.Two(s.Snapshot).Beside("size = null\ndisk_offering = null"),
	})
	return samples
}

func volumeSamples(s *contract.Site) contract.Samples {
	samples := dataVolumeSamples(s, func() string {
		return contract.Args("disk_offering_id", s.IDOf("listDiskOfferings", simulator.CustomIOPSDisk))
	})
	samples["disk_offering_id"] = contract.Texts(s.IDOf("listDiskOfferings", s.SmallDisk), s.IDOf("listDiskOfferings", s.MediumDisk))
	samples["zone_id"] = contract.Untried("the inventory has one zone")
	return samples
}

func attachmentSamples(s *contract.Site, volumeID, one, two string) contract.Samples {
	return contract.Samples{
		"volume_id":          contract.Another(volumeID, s.Volume),
		"virtual_machine_id": contract.Texts(one, two),
		"device_id":          contract.Values("2", "4"),
	}
}
