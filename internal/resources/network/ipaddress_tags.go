package network

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/kit"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/traits"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/core"
)

// An address that is released with its network or VPC keeps its tags, and its next holder may
// neither delete nor overwrite them. State holds such a tag only where it is just what was asked for.

// readAddressTags asks whose the tags are only if the address has one that state lacks.
func readAddressTags(ctx context.Context, o *kit.Operation, m *addressModel, a *cloudstack.PublicIpAddress) error {
	reported, known := api.TagMap(a.Tags), m.All()
	strange := maps.Clone(reported)
	maps.DeleteFunc(strange, func(key, value string) bool { return known[key] == value })
	if len(strange) > 0 {
		foreign, err := o.Client.ForeignTags(ctx, a)
		if err != nil {
			return err
		}
		maps.DeleteFunc(reported, func(key, _ string) bool { return strange[key] != "" && foreign[key] != "" })
	}
	traits.ReadTags(o.Provider, &m.TagsModel, reported)
	return nil
}

// setAddressTags is UpdateTags that leaves another account's tags alone.
func setAddressTags(ctx context.Context, o *kit.Operation, m *addressModel, planned traits.TagsModel, a *cloudstack.PublicIpAddress) error {
	foreign, err := o.Client.ForeignTags(ctx, a)
	if err != nil {
		return errs.OnAttribute("tags", err)
	}
	have, want, shared := m.All(), planned.All(), map[string]string{}
	for key, value := range foreign {
		delete(have, key)
		if want[key] == value {
			shared[key] = value
			delete(want, key)
		}
		for wanted := range want {
			if strings.EqualFold(wanted, key) {
				return errs.OnAttribute("tags", fmt.Errorf("address %s still has the tag %q of an account that held it earlier,"+
					" so it cannot get another value. Use another key, or ask the cloud's operator to delete that tag", a.Ipaddress, key))
			}
		}
	}
	now, err := o.Client.SetTags(ctx, core.TaggedAddress(a), have, want)
	if err == nil {
		m.TagsModel = planned
	}
	maps.Copy(now, shared)
	traits.ReadTags(o.Provider, &m.TagsModel, now)
	return errs.OnAttribute("tags", err)
}
