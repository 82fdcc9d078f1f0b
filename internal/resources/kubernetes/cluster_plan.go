package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/planning"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type clusterPlanner struct {
	*planning.Planner[clusterModel]
	current planning.Lookup[kubernetes.Cluster]
}

func validateCluster(m *clusterModel, diags *diag.Diagnostics) {
	bounds, known := m.autoscaling(), !m.MinSize.IsUnknown() && !m.MaxSize.IsUnknown()
	if m.Autoscaling.ValueBool() && known && (bounds.Min < 1 || bounds.Max <= bounds.Min) {
		diags.AddAttributeError(path.Root("autoscaling_enabled"), "Invalid bounds for autoscaling",
			"It needs a `min_size` of at least 1, and a greater `max_size`.")
	}
}

func planCluster(ctx context.Context, planner *planning.Planner[clusterModel]) {
	p := clusterPlanner{planner, planning.Current[kubernetes.Cluster](planner)}
	p.planCounts()
	switch {
	case p.Creating:
		p.planCreation()
	case p.Replacing():
		p.Warn("Kubernetes cluster "+p.Prior.Name.String()+" will be replaced", "All its nodes are expunged, with the workloads and the data on them.")
		// The trait reports a zone that cannot be found.
		zoneID, _ := p.Client.Infrastructure.ZoneID(ctx, p.Plan.Zone.ValueString())
		versionID := p.PlannedID(ctx, "kubernetes_version", p.Plan.Version, kit.InZone(zoneID, p.Client.Kubernetes.KubernetesVersionID))
		p.checkOfferings(ctx, zoneID, versionID)
		p.checkOwnersNames(ctx, zoneID)
		p.checkNewZone(ctx, zoneID)
	default:
		p.planVersion(ctx)
		p.planOfferings(ctx)
		p.planSize()
	}
	if p.Creating || p.Replacing() {
		if p.Config.State.ValueString() == kubernetes.ClusterStopped {
			p.requirePower(ctx, "state", kubernetes.ClusterStopped)
		}
	} else if values.IsSet(p.Plan.State) && !p.Prior.State.Equal(p.Plan.State) {
		p.requirePower(ctx, "state", p.Plan.State.ValueString())
	}
}

// requirePower asks for the commands that take the cluster to the states, so that no apply stops a cluster that it cannot start.
func (p clusterPlanner) requirePower(ctx context.Context, argument string, states ...string) {
	commandFor := map[string]string{kubernetes.ClusterRunning: "startKubernetesCluster", kubernetes.ClusterStopped: "stopKubernetesCluster"}
	for _, state := range states {
		p.RequireCommand(ctx, p.Diagnostics, path.Root(argument), commandFor[state])
	}
}

// planCounts treats 0 as omitted, as 0.6.0 did.
func (p clusterPlanner) planCounts() {
	prior, plan := &p.Prior, &p.Plan
	plan.ControlNodes = values.ZeroIsOmitted(prior.ControlNodes, plan.ControlNodes)
	plan.RootDiskSize = values.ZeroIsOmitted(prior.RootDiskSize, plan.RootDiskSize)
	p.RequiresReplaceIf(!prior.ControlNodes.Equal(plan.ControlNodes), "control_nodes_size")
	p.RequiresReplaceIf(!values.NonZero(prior.EtcdNodes).Equal(values.NonZero(plan.EtcdNodes)), "etcd_nodes_size")
}

func (p clusterPlanner) planCreation() {
	config := &p.Config
	// The provider's project yields to that of a network.
	if config.Project.IsNull() && values.IsEmpty(config.Account) && !values.IsEmpty(config.NetworkID) {
		p.Plan.Project = types.StringUnknown()
	}
	if config.RootDiskSize.IsNull() {
		p.Plan.RootDiskSize = types.Int64Value(defaultRootDiskGiB)
	} else if size := config.RootDiskSize.ValueInt64(); size > 0 && size < defaultRootDiskGiB {
		p.AddError(errs.OnAttribute("noderootdisksize", fmt.Errorf("a node's disk needs at least %d GiB", defaultRootDiskGiB)))
	}
	password := values.Coalesce(config.RegistryPasswordWriteOnly, config.RegistryPassword)
	if values.IsEmpty(config.RegistryURL) != values.IsEmpty(config.RegistryUser) || values.IsEmpty(config.RegistryURL) != values.IsEmpty(password) {
		p.AddError(errs.OnAttribute("docker_registry_url", errors.New("a registry needs its URL, a user name and a password together")))
	}
}

func (p clusterPlanner) planVersion(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	if plan.Version.Equal(prior.Version) || plan.Version.IsUnknown() {
		return
	}
	k, err := p.current()
	if p.AddError(err) {
		return
	}
	if isVersionOf(ctx, p.Operation, k, plan.Version) {
		if isVersionOf(ctx, p.Operation, k, prior.Version) {
			plan.Version = prior.Version
		}
		return
	}
	id := p.PlannedID(ctx, "kubernetes_version", plan.Version, kit.InZone(k.Zoneid, p.Client.Kubernetes.KubernetesVersionID))
	if id == "" {
		return
	}
	// An error here would also stop -replace and destroy. The update refuses before it changes anything.
	switch err := checkUpgrade(ctx, p.Operation, k, id); {
	case err == nil:
	case plan.Version.ValueString() == appliedVersionKey.Get(ctx, p.Private, p.Diagnostics):
		p.Diagnostics.AddAttributeWarning(path.Root("kubernetes_version"), "Kubernetes cluster "+prior.Name.String()+" has been upgraded elsewhere",
			fmt.Sprintf("It stays as it is. Set `kubernetes_version = %s`.", prior.Version))
		plan.Version = prior.Version
	default:
		p.Diagnostics.AddAttributeWarning(path.Root("kubernetes_version"), "Kubernetes cluster "+prior.Name.String()+" cannot get this version",
			fmt.Sprintf("The apply fails unless you use -replace: %v.", err))
	}
}

// checkOwnersNames looks for the key pair and the templates of a replacement, unless only the apply can tell its owner.
func (p clusterPlanner) checkOwnersNames(ctx context.Context, zoneID string) {
	owner, config := p.Plan.Named(), &p.Config
	if config.Project.IsUnknown() || config.Account.IsUnknown() || config.Project.IsNull() && values.HasChange(p.Prior.NetworkID, p.Plan.NetworkID) {
		return
	}
	if owner.Account == "" {
		owner.ProjectID, _ = p.Client.ProjectID(ctx, p.Plan.Project.ValueString())
	}
	p.PlannedID(ctx, "keypair", config.KeyPair, p.Client.Compute.KeyPairsOf(owner))
	for _, template := range values.ToMap(config.NodeTemplates) {
		p.PlannedID(ctx, "node_templates", types.StringValue(template), func(ctx context.Context, reference string) (string, error) {
			return p.Client.Images.TemplateID(ctx, zoneID, owner, reference)
		})
	}
}

func (p clusterPlanner) planOfferings(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	p.ReferenceChanged(prior.Offering, &plan.Offering, p.current.Named(prior.sharedOffering))
	if plan.Offering.Equal(prior.Offering) && !values.HasChange(prior.NodeOfferings, plan.NodeOfferings) {
		return
	}
	k, err := p.current()
	if p.AddError(err) {
		return
	}
	// The offerings change before the version does.
	p.checkOfferings(ctx, k.Zoneid, k.Kubernetesversionid)
	if k.State != kubernetes.ClusterRunning || plan.State.ValueString() == kubernetes.ClusterStopped {
		return
	}
	summary := "Kubernetes cluster " + prior.Name.String() + " %s be stopped to resize its nodes"
	if to, err := offeringChanges(ctx, p.Operation, k, plan); err != nil || plan.Offering.IsUnknown() || !values.IsFullyKnown(plan.NodeOfferings) {
		p.Warn(fmt.Sprintf(summary, "may"),
			"The new offering is not known yet. Running nodes can only grow, and only if they are dynamically scalable, on VMware or XenServer.")
	} else if why := p.Client.Kubernetes.ResizeNeedsStop(ctx, k, to.Offerings); why != "" {
		p.Warn(fmt.Sprintf(summary, "will"), "That is because "+why+". Its workloads are down until it has started again.")
		p.requirePower(ctx, "service_offering", kubernetes.ClusterStopped, kubernetes.ClusterRunning)
	}
}

// checkOfferings refuses what the server would refuse only after the cluster has been stopped or destroyed.
func (p clusterPlanner) checkOfferings(ctx context.Context, zoneID, versionID string) {
	check := func(argument string, prior, planned attr.Value, reference types.String) {
		if !p.Replacing() && prior.Equal(planned) {
			return
		}
		if id := p.PlannedID(ctx, argument, reference, kit.InZone(zoneID, p.Client.Offerings.ServiceOfferingID)); id != "" && versionID != "" {
			p.AddError(errs.OnAttribute(argument, p.Client.Kubernetes.CheckNodeOffering(ctx, versionID, id)))
		}
	}
	check("service_offering", p.Prior.Offering, p.Plan.Offering, p.Plan.Offering)
	for _, reference := range p.Plan.NodeOfferings.Elements() {
		if reference, ok := reference.(types.String); ok {
			check("node_offerings", p.Prior.NodeOfferings, p.Plan.NodeOfferings, reference)
		}
	}
}

func (p clusterPlanner) planSize() {
	prior, plan := &p.Prior, &p.Plan
	// The number is the autoscaler's to set.
	if plan.Autoscaling.ValueBool() && (prior.Autoscaling.ValueBool() || p.Config.Size.IsNull()) && values.IsKnown(plan.Size) {
		plan.Size = prior.Size
	}
	if !plan.Size.Equal(prior.Size) {
		plan.NodeIDs = types.SetUnknown(types.StringType)
	}
	if fewer := prior.Size.ValueInt64() - plan.Size.ValueInt64(); fewer > 0 && values.IsKnown(plan.Size) {
		p.Warn(fmt.Sprintf("Kubernetes cluster %s will lose %d of its %s workers", prior.Name, fewer, prior.Size),
			p.leavingWorkers()+" are drained and expunged, with the data on their disks.")
	}
}

// leavingWorkers names the chosen ones, so that a mistyped ID shows before it costs another worker.
func (p clusterPlanner) leavingWorkers() string {
	if values.IsEmpty(p.Plan.RemoveFirst) {
		return "The last ones"
	}
	if p.Plan.RemoveFirst.IsUnknown() || slices.ContainsFunc(p.Plan.RemoveFirst.Elements(), attr.Value.IsUnknown) {
		return "Those in `scale_down_node_ids`, and then the last ones,"
	}
	k, err := p.current()
	if p.AddError(err) {
		return "They"
	}
	leaving, err := k.Leaving(p.Plan.Size.ValueInt64(), values.ToSlice(p.Plan.RemoveFirst))
	p.AddError(errs.OnAttribute("scale_down_node_ids", err))
	return "These, " + kubernetes.DescribeNodes(leaving) + ","
}

// checkNewZone refuses a move to a zone in which the server cannot make the cluster an isolated network.
func (p clusterPlanner) checkNewZone(ctx context.Context, zoneID string) {
	if zoneID == "" || !values.HasChange(p.Prior.Zone, p.Plan.Zone) || !values.IsEmpty(p.Config.NetworkID) {
		return
	}
	if zone, err := p.Client.Infrastructure.CachedZone(ctx, zoneID); err == nil && zone.Securitygroupsenabled {
		p.AddError(errs.OnAttribute("zone", fmt.Errorf("the zone %q has security groups and no isolated networks, so a cluster there needs `network_id`", zone.Name)))
	}
}
