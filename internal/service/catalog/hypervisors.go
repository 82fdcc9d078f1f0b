package catalog

// The hypervisors whose rules differ. XCP-ng goes by XenServer.
const (
	KVM       = "KVM"
	XenServer = "XenServer"
	VMware    = "VMware"
)
