package instance

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service"
	"terraform-provider-cloudstack/internal/service/api"
)

func templateResolver(client *service.Client, zoneID string, owner api.Owner) kit.Resolver {
	return func(ctx context.Context, reference string) (string, error) {
		return client.Instances.ImageID(ctx, zoneID, owner, reference)
	}
}

func (p planner) templateReference() planning.Reference {
	return planning.Reference{
		Argument: "template", Prior: p.Prior.Template, Planned: &p.Plan.Template,
		Current: p.live.Named(templateOf), Resolve: p.templateID, OrKind: "ISO",
	}
}

// The resolvers of a plan look where the instance is to be, and only when they are asked.

func (p planner) templateID(ctx context.Context, reference string) (string, error) {
	owner, zoneID := p.home(ctx)
	// Where the configuration does not tell the owner, the instance that exists does.
	if !p.Creating && owner == (api.Owner{}) {
		if vm, err := p.live(); err == nil {
			owner = ownerOf(ctx, p.Client, vm)
		}
	}
	return p.Client.Instances.ImageID(ctx, zoneID, owner, reference)
}

func (p planner) serviceOfferingID(ctx context.Context, reference string) (string, error) {
	_, zoneID := p.home(ctx)
	return p.Client.Offerings.ServiceOfferingID(ctx, zoneID, reference)
}

func (p planner) diskOfferingID(ctx context.Context, reference string) (string, error) {
	_, zoneID := p.home(ctx)
	return p.Client.Offerings.DiskOfferingID(ctx, zoneID, reference)
}

// refuseUnknownNames belongs to the second call of a replacement, which -replace reaches too.
func (p planner) refuseUnknownNames(ctx context.Context) {
	check := func(argument string, reference types.String, resolve kit.Resolver) {
		if values.IsSet(reference) {
			p.CheckName(ctx, planning.Reference{Argument: argument, Planned: &reference, Resolve: resolve})
		}
	}
	config := &p.Config
	check("project", p.Plan.Project, p.Client.ProjectID)
	check("zone", p.Plan.Zone, p.Client.Infrastructure.ZoneID)
	if !p.ownerIsUnknown() {
		p.CheckName(ctx, p.templateReference())
		owner, _ := p.home(ctx)
		for _, name := range config.keyNames() {
			check(either(config.KeyPairs, "keypairs", "keypair"), types.StringValue(name), p.Client.Compute.KeyPairsOf(owner))
		}
	}
	check("os_type", config.OSType, p.Client.Images.OSTypeID)
	check("service_offering", config.ServiceOffering, p.serviceOfferingID)
	check("disk_offering", config.DiskOffering, p.diskOfferingID)
	check("override_disk_offering", config.RootDiskOffering, p.diskOfferingID)
	for _, disk := range values.Blocks[diskModel](config.DataDisks) {
		check("data_disk", disk.Offering, p.diskOfferingID)
	}
}

// home returns the planned owner and zone, as far as they are known.
func (p planner) home(ctx context.Context) (owner api.Owner, zoneID string) {
	zoneID, _ = p.Client.Infrastructure.ZoneID(ctx, p.Plan.Zone.ValueString())
	if owner = p.Config.Named(); owner.Account == "" {
		owner.ProjectID, _ = p.Client.ProjectID(ctx, p.Plan.Project.ValueString())
	}
	if network := p.Config.defaultInterface().NetworkID; owner == (api.Owner{}) && values.IsSet(network) {
		if found, err := p.Client.Networks.CachedNetwork(ctx, "", network.ValueString()); err == nil && found.Acltype != "Domain" {
			owner = p.Client.ActingFor(ctx, api.Owner{ProjectID: found.Projectid, Account: found.Account, DomainID: found.Domainid})
		}
	}
	return owner, zoneID
}

// ownerIsUnknown reports an owner that only the apply can tell. Templates, key pairs and kept volumes depend on it.
func (p planner) ownerIsUnknown() bool {
	config := &p.Config
	return config.Project.IsUnknown() || config.Account.IsUnknown() || config.DomainID.IsUnknown() || config.defaultInterface().NetworkID.IsUnknown()
}
