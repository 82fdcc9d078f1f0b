package simulator

import "testing"

func TestVolumes(t *testing.T) {
	const (
		newVolume = "createVolume zoneid=$zone diskofferingid=$smalldisk "
		attach    = "attachVolume id=$disk virtualmachineid=$vm "
		policy    = "createSnapshotPolicy volumeid=$disk intervaltype=daily schedule=30:02 timezone=UTC "
	)
	runScenarios(t, []step{{do: newVolume, save: "disk", has: `"state":"Allocated"`}}, map[string][]step{
		"sizes": {
			{do: newVolume + "size=7", fails: "does not allow custom size"},
			{do: newVolume + "diskofferingid=$customdisk", fails: "requires a custom size"},
			{do: "resizeVolume id=$disk size=8", has: `"size":8589934592`},
			{do: "resizeVolume id=$disk size=6", fails: "shrinkok"},
			{do: "changeOfferingForVolume id=$disk diskofferingid=$smalldisk", fails: "already having disk offering"},
		},
		"device IDs skip the CD drive": {
			{do: deploy + "networkids=$net datadisksdetails[0].diskofferingid=$smalldisk", fails: "deviceid"},
			{do: deploy + `networkids=$net datadisksdetails[0].diskofferingid=$smalldisk datadisksdetails[0].deviceid=1
				datadisksdetails[1].diskofferingid=$customdisk datadisksdetails[1].deviceid=2 datadisksdetails[1].size=3`, save: "vm"},
			{do: attach + "deviceid=2", fails: "is used by"},
			{do: attach, has: `"deviceid":4`},
			{do: "listVolumes virtualmachineid=$vm type=DATA", has: `"count":3`},
		},
		"a destroy detaches data disks": {
			{do: attach, has: `"state":"Ready"`},
			{do: "deleteVolume id=$disk", fails: "not attached to any VM"},
			{do: "destroyVirtualMachine id=$vm expunge=true"},
			{do: "listVolumes", has: `"count":1`, lack: "ROOT-"},
			{do: "detachVolume id=$disk", fails: "not attached to a VM"},
		},
		"snapshots": {
			{do: "createSnapshot volumeid=$disk", fails: "Cannot take snapshot"},
			{do: attach},
			{do: "createSnapshot volumeid=$disk", save: "snapshot", has: "BackedUp"},
			{do: "createVolume snapshotid=$snapshot virtualmachineid=$vm", has: `"deviceid":2`},
			{do: "createVMSnapshot virtualmachineid=$vm name=before", has: `"displayname":"before"`},
			{do: "resizeVolume id=$disk size=9", fails: "VM snapshots"},
		},
		"a second policy overwrites the first": {
			{do: attach},
			{do: policy + "maxsnaps=2 tags[0].key=a tags[0].value=1", save: "policy", has: `"intervaltype":1`},
			{do: policy + "maxsnaps=3", has: "$policy", lack: `"key"`},
		},
	})
}

func TestTemplates(t *testing.T) {
	const register = "registerTemplate name=image format=VHD hypervisor=Simulator ostypeid=$os zoneid=$zone url=http://images.invalid/a.vhd "
	runScenarios(t, nil, map[string][]step{
		"a row for each zone": {
			{do: "listTemplates templatefilter=self id=$template", has: `"count":3`},
			{do: "listTemplates templatefilter=self id=$template showunique=true", has: `"count":1`},
		},
		"downloads": {
			{do: register + "url=http://images.invalid/a.qcow2", fails: "invalid for the format"},
			{do: register + "url=http://images.invalid/missing.vhd", save: "image", has: "HTTP Server returned 404"},
			{do: deploy + "networkids=$net templateid=$image", fails: "not been completely downloaded"},
			{do: "listTemplates templatefilter=executable name=image", has: `"isready":false`},
			{do: "listTemplates templatefilter=selfexecutable", lack: nothing},
		},
		"users": {
			{as: User, do: register + "zoneid=-1", fails: "Only admins"},
			{as: User, do: register + "isfeatured=true checksum={MD5}abc", has: `"checksum":"abc"`, lack: `"isfeatured":true`},
			{as: User, do: "updateTemplate id=$template name=mine", fails: "531"},
		},
		"in use": {
			{do: "deleteTemplate id=$template forced=false", fails: "are using it"},
			{do: "deleteTemplate id=$template forced=true"},
		},
	})
}

func TestTags(t *testing.T) {
	const target = " resourcetype=uservm resourceids=$vm "
	runScenarios(t, []step{{do: "createTags" + target + "tags[0].key=a tags[0].value=1 tags[1].key=b tags[1].value=2"}}, map[string][]step{
		"creating is all or nothing": {
			{do: "createTags" + target + "tags[0].key=c tags[0].value=3 tags[1].key=A tags[1].value=4", fails: "already on"},
			{do: "createTags" + target + "tags[0].key=c tags[0].value=", fails: "either null or empty"},
			{do: "listTags resourceid=$vm", has: `"count":2`},
		},
		"filters are ORed": {{do: "listVirtualMachines tags[0].key=a tags[0].value=9 tags[1].key=b tags[1].value=2", has: "$vm"}},
		"deleting none means all": {
			{do: "deleteTags" + target + "tags[0].key=a tags[0].value=9", fails: "Failed to delete tags"},
			{do: "deleteTags" + target},
			{do: listVM, has: `"tags":[]`},
		},
	})
}
