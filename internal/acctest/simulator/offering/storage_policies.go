package offering

import (
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
	"terraform-provider-cloudstack/internal/acctest/simulator/infrastructure"
)

// storagePolicy is one that the server has imported from vCenter. Only a cloud on VMware has one.
type storagePolicy struct{ cloud.Record }

var storagePolicies = cloud.NewTable[*storagePolicy](&cloud.Kind{Name: "storagepolicy", Noun: "storage policy"})

type storagePolicyReply struct {
	cloud.IdentityReply
	ZoneID string `json:"zoneid"`
}

func storagePolicyPart() cloud.Part {
	return cloud.Part{
		Kinds:    []*cloud.Kind{storagePolicies.Kind},
		Commands: []cloud.Command{{Name: "listVsphereStoragePolicies", Admin: true, Params: "zoneid:zone", Run: listStoragePolicies}},
		Replies:  cloud.Replies{"listVsphereStoragePolicies": reflect.TypeFor[storagePolicyReply]()},
		Stock: func(c *cloud.Cloud) {
			if c.Hypervisor == infrastructure.VMware {
				main := infrastructure.Zones.Named(c, nil, infrastructure.MainZone)
				storagePolicies.Insert(c, &storagePolicy{cloud.Record{Name: "vSAN Default Storage Policy", Zone: main}})
			}
		},
	}
}

// listStoragePolicies finds none without a zone.
func listStoragePolicies(r *cloud.Request) (cloud.Body, error) {
	zone := cloud.Arg[*cloud.Zone](r, "zoneid")
	rows := cloud.Where(storagePolicies.All(r), func(p *storagePolicy) bool { return p.Zone == zone })
	return cloud.Page(r, "StoragePolicy", rows, func(p *storagePolicy) storagePolicyReply { return storagePolicyReply{p.Identity(), p.Zone.ID} })
}

func policyNamedIn(r *cloud.Request) string {
	if policy := cloud.Arg[*storagePolicy](r, "storagepolicy"); policy != nil {
		return policy.Name
	}
	return ""
}
