package instance

import (
	"context"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/catalog"
)

// ISOFormat is the format of an ISO, where it stands in a template's place.
const ISOFormat = "ISO"

// AttachableISOID resolves the name or ID of an ISO that instances of the zone and owner can use.
func (c *Client) AttachableISOID(ctx context.Context, zoneID string, owner api.Owner, reference string) (string, error) {
	var lists []api.Request
	for _, filter := range []string{"executable", "sharedexecutable", "shared"} {
		inZone := catalog.ISOs.List.With("isofilter", filter).WithOptional("zoneid", zoneID)
		if owner != (api.Owner{}) {
			lists = append(lists, inZone.OwnedBy(owner))
		}
		lists = append(lists, inZone)
	}
	return c.API.Resolve(ctx, api.Catalog{Kind: "ISO", Lists: lists}, reference)
}

// ImageID resolves what an instance is installed from: a template, or else an ISO.
func (c *Client) ImageID(ctx context.Context, zoneID string, owner api.Owner, reference string) (string, error) {
	id, err := c.Images.TemplateID(ctx, zoneID, owner, reference)
	if _, unknown := errors.AsType[*api.UnknownNameError](err); unknown {
		if isoID, isoErr := c.AttachableISOID(ctx, zoneID, owner, reference); isoErr == nil {
			return isoID, nil
		}
	}
	return id, err
}

// SetISO puts an ISO into an instance's drive, in place of any other, or ejects it if the ID is empty.
func (c *Client) SetISO(ctx context.Context, vm *cloudstack.VirtualMachine, isoID string) error {
	req := api.Write(api.SDK.ISO.DetachIso, api.SDK.ISO.NewDetachIsoParams(vm.Id))
	if isoID != "" {
		req = api.Write(api.SDK.ISO.AttachIso, api.SDK.ISO.NewAttachIsoParams(isoID, vm.Id))
	}
	_, err := c.changeInstance(ctx, vm, req, func(now *cloudstack.VirtualMachine) bool { return now.Isoid == isoID })
	return err
}
