package instance

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-cloudstack/internal/kit/values"
)

// Until an imported instance's first update, an edit cannot be told from a
// configuration that describes the instance as it is. The harmless reading is
// taken, and the plan says so.

func (p planner) warnImported(argument, detail string) {
	p.Response.Diagnostics.AddAttributeWarning(path.Root(argument), "First update of an imported instance", detail)
}

func (p planner) warnOfWhatAnImportKeeps() {
	prior, config := &p.Prior, &p.Config
	for _, omitted := range []struct {
		argument string
		had      bool
		forms    [2]attr.Value
	}{
		{"security_group_ids", values.IsSet(prior.SecurityIDs), [2]attr.Value{config.SecurityIDs, config.SecurityNames}},
		{"affinity_group_ids", values.IsSet(prior.AffinityIDs), [2]attr.Value{config.AffinityIDs, config.AffinityNames}},
		{"keypair", len(prior.keyNames()) > 0, [2]attr.Value{config.KeyPair, config.KeyPairs}},
	} {
		if omitted.had && omitted.forms[0].IsNull() && omitted.forms[1].IsNull() {
			p.warnImported(omitted.argument, "`"+omitted.argument+"` is omitted, so the instance keeps what it has.")
		}
	}
	for _, a := range []struct {
		argument       string
		prior, planned attr.Value
	}{
		{"cluster_id", prior.ClusterID, config.ClusterID}, {"pod_id", prior.PodID, config.PodID},
		{"properties", prior.Properties, config.Properties}, {"nicnetworklist", prior.NICNetworkList, config.NICNetworkList},
		{"backup_id", prior.BackupID, config.BackupID}, {"snapshot_id", prior.SnapshotID, config.SnapshotID}, {"volume_id", prior.VolumeID, config.VolumeID},
	} {
		if p.private.trusted && values.IsEmpty(a.prior) && !values.IsEmpty(a.planned) {
			p.warnImported(a.argument, "The server does not report `"+a.argument+"`, so the instance is taken to have this value already.")
		}
	}
	if p.keepsUndeclaredUserData() && prior.hasOwn() {
		p.warnImported("user_data", "`user_data` is omitted, so the instance keeps what it has. To remove that, set `user_data = \"\"`.")
	}
	if config.Associate.ValueBool() && prior.PublicIPID.IsNull() {
		if vm := p.current(); vm != nil && vm.Publicipid != "" {
			p.warnImported("associate_public_ip_address", "The instance takes over its address "+vm.Publicip+", and will release it. No other resource may manage it.")
		}
	}
}
