package census

import "maps"

func init() {
	kinds = append(kinds,
		global("zone dedication", "listDedicatedZones").keyed("zoneid"),
		global("pod dedication", "listDedicatedPods").keyed("podid"),
		global("cluster dedication", "listDedicatedClusters").keyed("clusterid"),
		global("host dedication", "listDedicatedHosts").keyed("hostid"),
		global("dedicated VLANs", "listDedicatedGuestVlanRanges"),
	)
	// The switch of a zone or a cluster is on while its detail is absent, and no command removes the detail.
	maps.Copy(meansNothing, map[string]string{"resourcedetails.resourceHAEnabled": "true", "resourcedetails.outOfBandManagementEnabled": "true"})
}
