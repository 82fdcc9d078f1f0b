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
	// A template may be private to an owner that only the apply can tell.
	ownerUnknown := config.Project.IsUnknown() || config.Account.IsUnknown() || config.defaultInterface().NetworkID.IsUnknown()
	if !ownerUnknown {
		p.CheckName(ctx, p.templateReference())
	}
	check("service_offering", config.ServiceOffering, p.serviceOfferingID)
	check("disk_offering", config.DiskOffering, p.diskOfferingID)
	check("override_disk_offering", config.RootDiskOffering, p.diskOfferingID)
	for _, disk := range values.Blocks[diskModel](config.DataDisks) {
		check("data_disk", disk.Offering, p.diskOfferingID)
	}
}
