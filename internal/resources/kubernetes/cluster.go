package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/lifecycle"
	"terraform-provider-cloudstack/internal/kit/private"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/kubernetes"
)

// stepTimeout is what the server allows each start, scaling and upgrade by default, and some time for it to report that.
const stepTimeout = 75 * time.Minute

var cluster = &lifecycle.Definition[clusterModel, kubernetes.Cluster]{
	Name:      "kubernetes_cluster",
	Schema:    clusterSchema,
	Arguments: clusterArguments,
	Commands: kit.Commands{
		Create: []string{"createKubernetesCluster", "listKubernetesClusters"}, Delete: []string{"deleteKubernetesCluster"},
		With: map[string][]string{"scaleKubernetesCluster": {"autoscaling_enabled"}},
		Edit: map[string][]string{
			"scaleKubernetesCluster":   {"service_offering", "node_offerings", "size", "autoscaling_enabled"},
			"upgradeKubernetesCluster": {"kubernetes_version"},
		},
	},
	Owner: func(k *kubernetes.Cluster) traits.Holder {
		return traits.Holder{ProjectID: k.Projectid, Project: k.Project, Account: k.Account, DomainID: k.Domainid}
	},
	Zone: func(k *kubernetes.Cluster) api.Named { return api.Named{ID: k.Zoneid, Name: k.Zonename} },
	// A deletion first waits for any step that is under way.
	Timeouts: traits.Timeouts{Create: stepTimeout, Update: stepTimeout, Delete: stepTimeout},
	Create:   createCluster,
	Finish:   finishCluster,
	Find: func(ctx context.Context, o *kit.Operation, m *clusterModel) (*kubernetes.Cluster, error) {
		return o.Client.Kubernetes.Cluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	FromAPI:  (*clusterModel).fromAPI,
	Complete: readVersion,
	Update:   updateCluster,
	Delete: func(ctx context.Context, o *kit.Operation, m *clusterModel) error {
		return o.Client.Kubernetes.DeleteCluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	},
	Validate: validateCluster,
	Plan:     planCluster,
	Search: func(ctx context.Context, o *kit.Operation, s api.Search) ([]*kubernetes.Cluster, error) {
		found, err := o.Client.Kubernetes.SearchClusters(ctx, s)
		return slices.DeleteFunc(found, func(k *kubernetes.Cluster) bool { return k.Clustertype == "ExternalManaged" }), err
	},
}

func createCluster(ctx context.Context, o *kit.Operation, m *clusterModel) (*api.Creation[kubernetes.Cluster], error) {
	if values.IsSet(m.NetworkID) && o.Owner.Account == "" {
		if err := inheritOwner(ctx, o, m); err != nil {
			return nil, err
		}
	}
	p := m.request()
	p.SetZoneid(o.ZoneID)
	values.SetString(o.Secret("docker_registry_password", m.RegistryPassword), p.SetDockerregistrypassword)
	more, err := resolveReferences(ctx, o, m, p)
	if err != nil {
		return nil, err
	}
	return o.Client.Kubernetes.CreateCluster(ctx, o.Owner, p, more)
}

// inheritOwner makes the cluster for its network's owner. A shared network says nothing of that, which leaves the provider's project.
func inheritOwner(ctx context.Context, o *kit.Operation, m *clusterModel) error {
	n, err := o.Client.Networks.Network(ctx, m.Project.ValueString(), m.NetworkID.ValueString())
	switch {
	case err != nil && !api.IsHidden(err):
		return errs.OnAttribute("network_id", err)
	case err == nil && n.Type != "Shared":
		if n.Projectid == "" {
			m.InheritAccount(ctx, o.Client, n.Account, n.Domainid)
		}
		o.Owner = cmp.Or(m.Named(), api.Owner{ProjectID: n.Projectid})
		return traits.InheritProject(&m.Project, api.Named{ID: n.Projectid, Name: n.Project}, "network")
	case !m.Project.IsUnknown():
		return nil
	}
	o.Owner.ProjectID, err = kit.Resolve(ctx, "project", o.DefaultProject, o.Client.ProjectID, nil)
	return err
}

func finishCluster(ctx context.Context, o *kit.Operation, _, plan *clusterModel, made *kubernetes.Cluster) error {
	k, err := o.Client.Kubernetes.SettledCluster(ctx, o.Owner.ProjectID, made.Id)
	if err != nil {
		return err
	}
	if *made = *k; k.State != kubernetes.ClusterRunning {
		return fmt.Errorf("the new cluster is in state %s", k.State)
	}
	return o.Client.Kubernetes.EditCluster(ctx, k, kubernetes.ClusterTarget{State: plan.State.ValueString(), Autoscaling: plan.autoscaling()})
}

func (m *clusterModel) request() *cloudstack.CreateKubernetesClusterParams {
	p := &cloudstack.CreateKubernetesClusterParams{}
	p.SetName(m.Name.ValueString())
	p.SetDescription(cmp.Or(m.Description.ValueString(), m.Name.ValueString()))
	p.SetSize(cmp.Or(m.Size.ValueInt64(), m.autoscaling().Min, 1))
	values.SetInt(values.NonZero(m.ControlNodes), p.SetControlnodes)
	values.SetInt(values.NonZero(m.EtcdNodes), p.SetEtcdnodes)
	values.SetInt(values.NonZero(m.RootDiskSize), p.SetNoderootdisksize)
	values.SetInt(values.NonZero(m.ASNumber), p.SetAsnumber)
	values.SetString(m.KeyPair, p.SetKeypair)
	values.SetString(m.Hypervisor, p.SetHypervisor)
	values.SetString(m.NetworkID, p.SetNetworkid)
	values.SetString(m.BalancerAddress, p.SetExternalloadbalanceripaddress)
	values.SetString(m.CNIID, p.SetCniconfigurationid)
	values.SetString(m.RegistryURL, p.SetDockerregistryurl)
	values.SetString(m.RegistryUser, p.SetDockerregistryusername)
	return p
}

func resolveReferences(ctx context.Context, o *kit.Operation, m *clusterModel, p *cloudstack.CreateKubernetesClusterParams) (kubernetes.ClusterExtras, error) {
	zoneID := o.ZoneID
	version := kit.InZone(zoneID, o.Client.Kubernetes.KubernetesVersionID)
	offering := kit.InZone(zoneID, o.Client.Offerings.ServiceOfferingID)
	_, versionErr := kit.Resolve(ctx, "kubernetes_version", m.Version, version, p.SetKubernetesversionid)
	_, offeringErr := kit.Resolve(ctx, "service_offering", m.Offering, offering, p.SetServiceofferingid)
	offerings, offeringsErr := resolveAll(ctx, "node_offerings", m.NodeOfferings, offering)
	templates, templatesErr := resolveAll(ctx, "node_templates", m.NodeTemplates, func(ctx context.Context, reference string) (string, error) {
		return o.Client.Images.TemplateID(ctx, zoneID, o.Owner, reference)
	})
	more := kubernetes.ClusterExtras{Offerings: offerings, Templates: templates, CNIVariables: values.ToMap(m.CNIVariables), CSI: m.CSI.ValueBool()}
	return more, cmp.Or(versionErr, offeringErr, offeringsErr, templatesErr)
}

// appliedVersionKey holds the version that was last applied, once the cluster has been upgraded elsewhere.
const appliedVersionKey private.Key[string] = "applied_version"

func readVersion(ctx context.Context, o *kit.Operation, m *clusterModel, k *kubernetes.Cluster) error {
	if !isVersionOf(ctx, o, k, m.Version) {
		if refreshing := o.Config.Raw.IsNull(); refreshing && appliedVersionKey.Get(ctx, o.Private, o.Diagnostics) == "" {
			appliedVersionKey.Set(ctx, o.Private, m.Version.ValueString(), o.Diagnostics)
		}
		m.Version = values.NameOrID(m.Version, api.Named{ID: k.Kubernetesversionid, Name: k.Kubernetesversionname})
	}
	return nil
}

// isVersionOf reports whether a name, a number or an ID means the version that a cluster runs.
func isVersionOf(ctx context.Context, o *kit.Operation, k *kubernetes.Cluster, reference types.String) bool {
	if !values.IsSet(reference) {
		return false
	}
	if (api.Named{ID: k.Kubernetesversionid, Name: k.Kubernetesversionname}).Is(reference.ValueString()) {
		return true
	}
	v, err := o.Client.Kubernetes.CachedKubernetesVersion(ctx, k.Kubernetesversionid)
	return err == nil && v.Semanticversion == reference.ValueString()
}

func checkUpgrade(ctx context.Context, o *kit.Operation, k *kubernetes.Cluster, versionID string) error {
	from, err := o.Client.Kubernetes.CachedKubernetesVersion(ctx, k.Kubernetesversionid)
	if err != nil {
		return err
	}
	to, err := o.Client.Kubernetes.CachedKubernetesVersion(ctx, versionID)
	if err == nil {
		err = kubernetes.CheckUpgrade(from, to)
	}
	return errs.OnAttribute("kubernetes_version", err)
}

func updateCluster(ctx context.Context, o *kit.Operation, m, plan *clusterModel) error {
	k, err := o.Client.Kubernetes.SettledCluster(ctx, m.Project.ValueString(), m.ID.ValueString())
	if err != nil {
		return err
	}
	to, err := offeringChanges(ctx, o, k, plan)
	if err != nil {
		return err
	}
	if !isVersionOf(ctx, o, k, plan.Version) {
		resolve := kit.InZone(k.Zoneid, o.Client.Kubernetes.KubernetesVersionID)
		if to.VersionID, err = kit.Resolve(ctx, "kubernetes_version", plan.Version, resolve, nil); err == nil {
			err = checkUpgrade(ctx, o, k, to.VersionID)
		}
		if err != nil {
			return err
		}
		appliedVersionKey.Remove(ctx, o.Private, o.Diagnostics)
	}
	if k.State == kubernetes.ClusterRunning {
		o.Owe(ctx, "state", k.State)
	}
	if !plan.Size.Equal(m.Size) {
		to.Size, to.RemoveFirst = plan.Size.ValueInt64(), values.ToSlice(plan.RemoveFirst)
	}
	if !plan.State.Equal(m.State) {
		to.State = plan.State.ValueString()
	}
	to.Autoscaling = plan.autoscaling()
	return o.Client.Kubernetes.EditCluster(ctx, k, to)
}
