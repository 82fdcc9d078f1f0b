package kubernetes

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

type clusterPlanner struct {
	*kit.Planner[clusterModel]
	r       *clusterResource
	current kit.Lookup[kubernetes.Cluster]
}

func (r *clusterResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m clusterModel
	if errs.Append(&resp.Diagnostics, req.Config.Get(ctx, &m)) {
		return
	}
	if bounds := m.autoscaling(); m.Autoscaling.ValueBool() && !m.MinSize.IsUnknown() && !m.MaxSize.IsUnknown() && (bounds.Min < 1 || bounds.Max <= bounds.Min) {
		resp.Diagnostics.AddAttributeError(path.Root("autoscaling_enabled"), "Invalid bounds for autoscaling", "It needs a `min_size` of at least 1, and a greater `max_size`.")
	}
}

func (r *clusterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	planner := kit.NewPlanner[clusterModel](ctx, r.Provider, req, resp)
	if planner == nil {
		return
	}
	p := clusterPlanner{planner, r, kit.FindOnce(ctx, r.Client.Kubernetes.Cluster, planner.Prior.Project, planner.Prior.ID)}
	p.planPlace(ctx)
	p.planFixed(ctx)
	p.requireReleases(ctx)
	switch {
	case p.Creating:
		p.planCreation()
	case p.Replacing():
		p.Warn("Kubernetes cluster "+p.Prior.Name.String()+" will be replaced", "All its nodes are expunged, with the workloads and the data on them.")
		_, zoneID := p.WarnIfMisplaced(ctx, p.Plan.Project, p.Plan.Zone)
		p.checkOfferings(ctx, zoneID, p.WarnIfUnresolved(ctx, "kubernetes_version", p.Plan.Version, kit.InZone(zoneID, r.Client.Kubernetes.KubernetesVersionID)))
	default:
		kit.KeepFixed(&resp.Diagnostics, "description", p.Prior.Description, &p.Plan.Description)
		kit.KeepFixed(&resp.Diagnostics, "noderootdisksize", p.Prior.RootDiskSize, &p.Plan.RootDiskSize)
		p.planVersion(ctx)
		p.planOfferings(ctx)
		p.planSize()
	}
	if wanted := p.Config.State.ValueString(); p.Creating || p.Replacing() {
		if wanted == kubernetes.ClusterStopped {
			p.requirePower(ctx, "state", wanted)
		}
	} else if wanted != "" && values.HasChange(p.Prior.State, p.Plan.State) {
		p.requirePower(ctx, "state", wanted)
	}
	p.Save(ctx)
}

// requirePower asks for the commands that take the cluster to the states, so that no apply stops a cluster that it cannot start.
func (p clusterPlanner) requirePower(ctx context.Context, argument string, states ...string) {
	commandFor := map[string]string{kubernetes.ClusterRunning: "startKubernetesCluster", kubernetes.ClusterStopped: "stopKubernetesCluster"}
	for _, state := range states {
		p.RequireCommand(ctx, &p.Response.Diagnostics, path.Root(argument), commandFor[state])
	}
}

func (p clusterPlanner) planPlace(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	p.Zone(prior.Zone, &plan.Zone, p.Config.Zone, p.current.Field(func(k *kubernetes.Cluster) (string, string) { return k.Zoneid, k.Zonename }))
	// The provider's project yields to an account, and to that of a network.
	project := p.Project
	if !values.IsEmpty(p.Config.Account) || !values.IsEmpty(p.Config.NetworkID) {
		project = p.ChildProject
	}
	project(prior.Project, &plan.Project, p.Config.Project, p.current.Field(func(k *kubernetes.Cluster) (string, string) { return k.Projectid, k.Project }))
	p.CheckOwner("account", p.Config.Project, p.Config.Account, p.Config.DomainID)
	p.RequiresReplaceAccount(ctx, "account", prior.AccountModel, plan.AccountModel, p.current.Field(func(k *kubernetes.Cluster) (string, string) { return k.Domainid, k.Account }))
}

// planFixed replaces the cluster for the arguments that no plan modifier can judge.
func (p clusterPlanner) planFixed(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	plan.ControlNodes, plan.RootDiskSize = values.ZeroIsOmitted(prior.ControlNodes, plan.ControlNodes), values.ZeroIsOmitted(prior.RootDiskSize, plan.RootDiskSize)
	p.RequiresReplaceIf(!prior.ControlNodes.Equal(plan.ControlNodes), "control_nodes_size")
	p.RequiresReplaceIf(!values.NonZero(prior.EtcdNodes).Equal(values.NonZero(plan.EtcdNodes)), "etcd_nodes_size")
	p.RequiresReplaceUnreported(ctx, values.NonZero(prior.ASNumber), values.NonZero(plan.ASNumber), "as_number")
	p.RequiresReplaceUnreported(ctx, prior.Hypervisor, plan.Hypervisor, "hypervisor")
	p.RequiresReplaceUnreported(ctx, prior.NodeTemplates, plan.NodeTemplates, "node_templates")
	p.RequiresReplaceUnreported(ctx, prior.CNIVariables, plan.CNIVariables, "cni_config_details")
	p.RequiresReplaceUnreported(ctx, prior.BalancerAddress, plan.BalancerAddress, "external_load_balancer_ip_address")
	p.RequiresReplaceUnreported(ctx, prior.RegistryURL, plan.RegistryURL, "docker_registry_url")
	p.RequiresReplaceUnreported(ctx, prior.RegistryUser, plan.RegistryUser, "docker_registry_username")
	p.RequiresReplaceSecret(ctx, "docker_registry_password", prior.registryPassword(), plan.registryPassword(), p.Config.RegistryPasswordWriteOnly)
}

// requireReleases spares an existing cluster's arguments, which 0.6.0 let an older server ignore.
func (p clusterPlanner) requireReleases(ctx context.Context) {
	config := &p.Config
	require := func(used bool, argument, release string) {
		if used {
			p.RequireVersion(ctx, &p.Response.Diagnostics, path.Root(argument), release)
		}
	}
	require(values.IsSet(config.NodeOfferings) && values.HasChange(p.Prior.NodeOfferings, p.Plan.NodeOfferings), "node_offerings", "4.21")
	if p.Creating {
		require(values.IsSet(config.NodeTemplates), "node_templates", "4.21")
		require(values.IsSet(config.Hypervisor), "hypervisor", "4.21")
		require(values.IsSet(config.CNIID), "cni_configuration_id", "4.21")
		require(config.EtcdNodes.ValueInt64() > 0, "etcd_nodes_size", "4.21")
		require(config.ASNumber.ValueInt64() > 0, "as_number", "4.21")
		require(config.CSI.ValueBool(), "enable_csi", "4.22")
	}
}

func (p clusterPlanner) planCreation() {
	config := &p.Config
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
	if p.r.isVersionOf(ctx, k, plan.Version) {
		if p.r.isVersionOf(ctx, k, prior.Version) {
			plan.Version = prior.Version
		}
		return
	}
	id := p.WarnIfUnresolved(ctx, "kubernetes_version", plan.Version, kit.InZone(k.Zoneid, p.Client.Kubernetes.KubernetesVersionID))
	if id != "" {
		p.AddError(p.r.checkUpgrade(ctx, k, id))
	}
}

func (p clusterPlanner) planOfferings(ctx context.Context) {
	prior, plan := &p.Prior, &p.Plan
	p.ReferenceChanged(prior.Offering, &plan.Offering, p.current.Field(func(k *kubernetes.Cluster) (string, string) {
		return prior.sharedOffering(k).ID, prior.sharedOffering(k).Name
	}))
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
	if to, err := p.r.offeringChanges(ctx, k, plan); err != nil || plan.Offering.IsUnknown() || !values.IsFullyKnown(plan.NodeOfferings) {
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
		if id := p.WarnIfUnresolved(ctx, argument, reference, kit.InZone(zoneID, p.Client.Offerings.ServiceOfferingID)); id != "" && versionID != "" {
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
	if prior.Autoscaling.ValueBool() && plan.Autoscaling.ValueBool() && values.IsKnown(plan.Size) {
		plan.Size = prior.Size
	}
	if fewer := prior.Size.ValueInt64() - plan.Size.ValueInt64(); fewer > 0 && values.IsKnown(plan.Size) {
		p.Warn(fmt.Sprintf("Kubernetes cluster %s will lose %d of its %s workers", prior.Name, fewer, prior.Size), "The last ones are drained and expunged, with the data on their disks.")
	}
}
