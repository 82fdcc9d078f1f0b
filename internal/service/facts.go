package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/apache/cloudstack-go/v2/cloudstack"
)

const codeDenied = 531

// recall is find for an object that many resources ask the same thing of. The
// answer is kept until this client changes an object of that kind.
func (f finder[T]) recall(ctx context.Context, c *Client, project, id string) (*T, error) {
	row, err := c.facts.get(f.list.with("id", id).key()).get(ctx, func() (json.RawMessage, error) {
		object, err := f.find(ctx, c, project, id)
		if err != nil && !IsNotFound(err) {
			return nil, err
		}
		return json.Marshal(object)
	})
	if err != nil {
		return nil, err
	}
	if string(row) == "null" {
		return nil, &NotFoundError{Kind: f.kind, ID: id}
	}
	return decodeRow[T](row)
}

// hiddenFromCaller reports that an object cannot be read, though the server answers.
func hiddenFromCaller(err error) bool {
	refusal, refused := errors.AsType[*APIError](err)
	return refused && refusal.Code == codeDenied || IsNotFound(err)
}

// BasicZone reports whether a zone has one flat network, which machines may not name.
func (c *Client) BasicZone(ctx context.Context, zoneID string) (bool, error) {
	zone, err := finder[cloudstack.Zone]{kind: "zone", list: listZones, unowned: true}.recall(ctx, c, "", zoneID)
	return err == nil && zone.Networktype == "Basic", err
}

// ServiceOfferingFacts reads a service offering.
func (c *Client) ServiceOfferingFacts(ctx context.Context, id string) (*cloudstack.ServiceOffering, error) {
	return finder[cloudstack.ServiceOffering]{kind: "service offering", list: listServiceOfferings, unowned: true}.recall(ctx, c, "", id)
}

// DiskOfferingFacts reads a disk offering.
func (c *Client) DiskOfferingFacts(ctx context.Context, id string) (*cloudstack.DiskOffering, error) {
	return finder[cloudstack.DiskOffering]{kind: "disk offering", list: listDiskOfferings, unowned: true}.recall(ctx, c, "", id)
}

// NetworkFacts reads a network for what never changes, such as its project and its VPC.
func (c *Client) NetworkFacts(ctx context.Context, project, id string) (*cloudstack.Network, error) {
	return networks.recall(ctx, c, project, id)
}

// TemplateFacts reads the template of a machine. It is nil if the template is
// deleted or no longer shared with the caller, which machines outlive.
func (c *Client) TemplateFacts(ctx context.Context, project, id string) (*cloudstack.Template, error) {
	template, err := templates.recall(ctx, c, project, id)
	if hiddenFromCaller(err) {
		return nil, nil
	}
	return template, err
}

// RegisteredContent returns the base64 of registered user data, or nothing if
// the ID is empty, or the data is deleted or hidden from the caller.
func (c *Client) RegisteredContent(ctx context.Context, project, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	data, err := userData.recall(ctx, c, project, id)
	if hiddenFromCaller(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return data.Userdata, nil
}
