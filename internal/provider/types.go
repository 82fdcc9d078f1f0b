package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-cloudstack/internal/actions"
	"terraform-provider-cloudstack/internal/datasources"
	secrets "terraform-provider-cloudstack/internal/ephemeral"
	"terraform-provider-cloudstack/internal/functions"
	"terraform-provider-cloudstack/internal/resources/access"
	"terraform-provider-cloudstack/internal/resources/image"
	"terraform-provider-cloudstack/internal/resources/instance"
	"terraform-provider-cloudstack/internal/resources/network"
	"terraform-provider-cloudstack/internal/resources/rules"
	"terraform-provider-cloudstack/internal/resources/schedule"
	"terraform-provider-cloudstack/internal/resources/storage"
	"terraform-provider-cloudstack/internal/steady"
)

// A type listed here takes the place of the legacy type of the same name.
var resources = []func() resource.Resource{
	access.NewAffinityGroup,
	access.NewSSHKeyPair,
	image.NewTemplate,
	image.NewUserData,
	instance.New,
	network.NewIPAddress,
	network.NewLoadBalancerRule,
	network.NewNetwork,
	network.NewNetworkACL,
	network.NewNIC,
	network.NewSecondaryIPAddress,
	network.NewSecurityGroup,
	network.NewStaticNAT,
	network.NewVPC,
	rules.NewEgressFirewall,
	rules.NewFirewall,
	rules.NewNetworkACLRule,
	rules.NewNetworkACLRuleset,
	rules.NewPortForward,
	rules.NewSecurityGroupRule,
	schedule.NewInstanceSchedule,
	storage.NewAttachVolume,
	storage.NewDisk,
	storage.NewInstanceSnapshot,
	storage.NewSnapshotPolicy,
	storage.NewVolume,
	storage.NewVolumeSnapshot,
}

// lanes are the resources that come in thousands.
func lanes(ctx context.Context) map[string]steady.Lane {
	return map[string]steady.Lane{"cloudstack_instance": instance.NewLane(ctx)}
}

var dataSources = []func() datasource.DataSource{
	datasources.NewAffinityGroup,
	datasources.NewDiskOffering,
	datasources.NewInstance,
	datasources.NewInstances,
	datasources.NewIPAddress,
	datasources.NewNetwork,
	datasources.NewNetworkOffering,
	datasources.NewNetworks,
	datasources.NewProject,
	datasources.NewSecurityGroup,
	datasources.NewServiceOffering,
	datasources.NewSSHKeyPair,
	datasources.NewTemplate,
	datasources.NewTemplates,
	datasources.NewUserData,
	datasources.NewVolume,
	datasources.NewVPC,
	datasources.NewZone,
}

var ephemeralResources = []func() ephemeral.EphemeralResource{
	secrets.NewInstancePassword,
	secrets.NewUserKeys,
}

var providerActions = []func() action.Action{
	actions.NewInstanceReboot,
	actions.NewInstanceStart,
	actions.NewInstanceStop,
	actions.NewNetworkRestart,
	actions.NewVolumeCreateSnapshot,
}

var listResources = []func() list.ListResource{
	access.NewSSHKeyPairList,
	image.NewTemplateList,
	image.NewUserDataList,
	instance.NewList,
	network.NewIPAddressList,
	network.NewNetworkList,
	network.NewSecurityGroupList,
	network.NewVPCList,
	storage.NewDiskList,
}

var providerFunctions = []func() function.Function{
	functions.NewACLRules,
	functions.NewIPRange,
	functions.NewUserDataEncode,
	functions.NewUserDataHash,
}
