package simulator

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/identity"
	"terraform-provider-cloudstack/internal/acctest/simulator/image"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
	"terraform-provider-cloudstack/internal/acctest/simulator/network"
	"terraform-provider-cloudstack/internal/acctest/simulator/offering"
)

// The names in the initial inventory: that of the official simulator image, and some more.
// Each domain's inventory.go describes its own.
const (
	Domain          = identity.RootDomain
	AdminAccount    = identity.AdminAccount
	UserAccount     = identity.UserAccount
	OutsiderAccount = identity.OutsiderAccount
	Project         = identity.ProjectName
	Hypervisor      = infrastructure.Hypervisor

	Zone              = infrastructure.MainZone
	SecurityGroupZone = infrastructure.SecurityGroupZone
	BasicZone         = infrastructure.BasicZone
	SharedNetwork     = network.SharedNetwork

	Pod          = infrastructure.MainPod
	Cluster      = infrastructure.MainCluster
	OtherCluster = infrastructure.OtherCluster
	Host         = infrastructure.FirstHost
	SecondHost   = infrastructure.SecondHost
	ThirdHost    = infrastructure.ThirdHost

	OSType      = image.DefaultOSType
	OtherOSType = image.OtherOSType

	Template         = image.DefaultTemplate
	PasswordTemplate = image.PasswordTemplate
	ScalableTemplate = image.ScalableTemplate
	TemplateSizeGiB  = image.TemplateSizeGiB

	SmallOffering       = offering.SmallOffering
	MediumOffering      = offering.MediumOffering
	KubernetesOffering  = offering.KubernetesOffering
	CustomOffering      = offering.CustomOffering
	ConstrainedOffering = offering.ConstrainedOffering
	HAOffering          = offering.HAOffering
	StaticOffering      = offering.StaticOffering
	FixedRootOffering   = offering.FixedRootOffering
	ZonalOffering       = offering.ZonalOffering

	SmallDisk      = offering.SmallDisk
	MediumDisk     = offering.MediumDisk
	LargeDisk      = offering.LargeDisk
	CustomDisk     = offering.CustomDisk
	CustomIOPSDisk = offering.CustomIOPSDisk

	IsolatedNetworkOffering      = offering.IsolatedNetworkOffering
	VLANNetworkOffering          = offering.VLANNetworkOffering
	TierNetworkOffering          = offering.TierNetworkOffering
	TierNoLBNetworkOffering      = offering.TierNoLBNetworkOffering
	SharedNetworkOffering        = offering.SharedNetworkOffering
	SecurityGroupNetworkOffering = offering.SecurityGroupNetworkOffering
	L2NetworkOffering            = offering.L2NetworkOffering
	L2VLANNetworkOffering        = offering.L2VLANNetworkOffering

	VPCOffering          = offering.DefaultVPCOffering
	RedundantVPCOffering = offering.RedundantVPCOffering
	AllowACL             = network.AllowACL
	DenyACL              = network.DenyACL

	PublicAddresses = network.PublicAddresses
)
