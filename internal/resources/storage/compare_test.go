package storage_test

import (
	"testing"

	"terraform-provider-cloudstack/internal/acctest/contract"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

func TestTheSimulatorAnswersLikeTheServer(t *testing.T) {
	contract.Compare(t, "storage", func(s *contract.Script) {
		instance := s.Instance(s.Network(1))
		create := func(name, offering string) string {
			return s.Send("createVolume", "name", s.Name(name), "zoneid", s.ZoneID(), "diskofferingid", s.IDOf("listDiskOfferings", offering)).ID
		}
		volume, unused := create("b", s.SmallDisk), create("a", s.SmallDisk)
		create("c", simulator.CustomDisk)
		// The order of volumes is no fact to record: the server sorts them by a time in whole seconds.
		s.Twice("updateVolume", "id", unused, "name", s.Name("d"))
		s.Twice("resizeVolume", "id", unused, "diskofferingid", s.IDOf("listDiskOfferings", s.MediumDisk))
		s.Send("createSnapshot", "volumeid", unused)
		s.Twice("deleteVolume", "id", unused)
		s.Twice("attachVolume", "id", volume, "virtualmachineid", instance)
		s.Send("listVolumes", "id", volume)
		s.Send("deleteVolume", "id", volume)
		compareSnapshots(s, volume)
		comparePolicies(s, volume)
		s.Twice("detachVolume", "id", volume)
		s.Send("deleteVolume", "id", volume)
		compareInstanceSnapshots(s, instance)
		compareBackups(s, instance)
		if s.AtLeast("4.19") {
			compareBuckets(s)
		}
	})
}

func compareSnapshots(s *contract.Script, volumeID string) {
	snapshot := s.Send("createSnapshot", "volumeid", volumeID, "name", s.Name("snapshot")).ID
	s.Send("listSnapshots", "id", snapshot)
	restored := s.Send("createVolume", "name", s.Name("restored"), "snapshotid", snapshot).ID
	s.Send("listVolumes", "id", restored)
	s.Send("revertSnapshot", "id", snapshot)
	s.Twice("deleteSnapshot", "id", snapshot)
	s.Send("listSnapshots", "id", snapshot)
}

func comparePolicies(s *contract.Script, volumeID string) {
	common := []string{"volumeid", volumeID, "maxsnaps", "2", "timezone", "UTC"}
	daily, again := s.Twice("createSnapshotPolicy", append(common, "intervaltype", "DAILY", "schedule", "30:02")...)
	s.Note("a repeat keeps the policy", daily.ID == again.ID)
	hourly := s.Send("createSnapshotPolicy", append(common, "intervaltype", "HOURLY", "schedule", "30")...)
	s.Send("createSnapshotPolicy", append(common, "intervaltype", "WEEKLY", "schedule", "30")...)
	s.Order([]string{daily.ID, hourly.ID}, "listSnapshotPolicies", "volumeid", volumeID)
	s.Send("updateSnapshotPolicy", "id", daily.ID, "fordisplay", "true")
	s.Twice("deleteSnapshotPolicies", "id", daily.ID)
	s.Send("listSnapshotPolicies", "volumeid", volumeID)
}

func compareInstanceSnapshots(s *contract.Script, instanceID string) {
	snapshot := s.Send("createVMSnapshot", "virtualmachineid", instanceID, "name", "before", "snapshotmemory", "true").ID
	s.Send("listVMSnapshot", "vmsnapshotid", snapshot)
	s.Send("revertToVMSnapshot", "vmsnapshotid", snapshot)
	s.Twice("deleteVMSnapshot", "vmsnapshotid", snapshot)
	s.Send("listVMSnapshot", "vmsnapshotid", snapshot)
}

func compareBackups(s *contract.Script, instanceID string) {
	offering := s.Offered("listBackupOfferings", s.BackupOffering)
	schedule := []string{"virtualmachineid", instanceID, "intervaltype", "DAILY", "schedule", "30:02", "timezone", "UTC"}
	s.Send("listBackupOfferings", "id", offering)
	s.Send("createBackupSchedule", schedule...)
	s.Twice("assignVirtualMachineToBackupOffering", "virtualmachineid", instanceID, "backupofferingid", offering)
	s.Send("listBackupSchedule", "virtualmachineid", instanceID)
	s.Twice("createBackupSchedule", schedule...)
	s.Send("listBackupSchedule", "virtualmachineid", instanceID)
	s.Send("listBackups", "virtualmachineid", instanceID)
	s.Send("createBackup", "virtualmachineid", instanceID)
	backup := s.Send("listBackups", "virtualmachineid", instanceID).IDOrNone()
	s.Send("restoreBackup", "id", backup)
	s.Do("stopVirtualMachine", "id", instanceID)
	s.Send("restoreBackup", "id", backup)
	s.Twice("deleteBackupSchedule", "virtualmachineid", instanceID)
	s.Twice("removeVirtualMachineFromBackupOffering", "virtualmachineid", instanceID, "forced", "true")
}

func compareBuckets(s *contract.Script) {
	store := s.Offered("listObjectStoragePools", s.ObjectStore)
	s.Send("listObjectStoragePools", "id", store)
	bucket := s.Send("createBucket", "name", s.Name("bucket"), "objectstorageid", store, "quota", "1").ID
	s.Send("createBucket", "name", "Not A Name", "objectstorageid", store, "quota", "1")
	s.Twice("updateBucket", "id", bucket, "versioning", "true")
	s.Send("listBuckets", "id", bucket)
	s.Twice("deleteBucket", "id", bucket)
	s.Send("listBuckets", "id", bucket)
}
