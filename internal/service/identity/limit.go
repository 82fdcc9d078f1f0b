package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// LimitTypes holds what can be limited, in the order of the server's numbers.
var LimitTypes = []string{
	"instance", "ip", "volume", "snapshot", "template", "project", "network", "vpc", "cpu", "memory", "primarystorage", "secondarystorage",
	"backup", "backupstorage", "bucket", "objectstorage", "gpu",
}

// IsRecentLimit reports a type that came with CloudStack 4.21.
func IsRecentLimit(kind string) bool {
	return slices.Index(LimitTypes, kind) >= slices.Index(LimitTypes, "backup")
}

// TagSetting returns the setting that names the tags by which a type can be limited, or nothing if it takes no tag.
func TagSetting(kind string) string {
	switch kind {
	case "instance", "cpu", "memory", "gpu":
		return "resource.limit.host.tags"
	case "volume", "primarystorage":
		return "resource.limit.storage.tags"
	}
	return ""
}

// ErrUncountedTag is the answer for a tag that is not in its TagSetting. The server would store such a limit, and neither show nor enforce it.
var ErrUncountedTag = errors.New("the server does not count by this tag")

// Unlimited is the limit that limits nothing.
const Unlimited = -1

func withLimitType(req api.Request, kind string) api.Request {
	if kind == "" {
		return req
	}
	return req.With("resourcetype", strconv.Itoa(slices.Index(LimitTypes, kind)))
}

func isUntagged(l *cloudstack.ResourceLimit) bool { return l.Tag == "" }

// Limits lists the limits of a project, an account or a domain: that of one type, or all.
func (c *Client) Limits(ctx context.Context, of api.Owner, kind string) ([]*cloudstack.ResourceLimit, error) {
	req := api.Read(api.SDK.Limit.ListResourceLimits, &cloudstack.ListResourceLimitsParams{}).OwnedBy(of)
	limits, err := api.List[cloudstack.ResourceLimit](ctx, c.API, withLimitType(req, kind))
	if err == nil && kind != "" && !slices.ContainsFunc(limits, isUntagged) {
		// Asked for one type, the server fills in the default only if no tag has a limit of that type either.
		limits, err = api.List[cloudstack.ResourceLimit](ctx, c.API, req)
		limits = slices.DeleteFunc(limits, func(l *cloudstack.ResourceLimit) bool {
			return l.Resourcetype != strconv.Itoa(slices.Index(LimitTypes, kind))
		})
	}
	if len(limits) > 0 && limits[0].Account != "" && of != (api.Owner{}) && !strings.EqualFold(limits[0].Account, of.Account) && limits[0].Projectid == "" {
		return nil, fmt.Errorf("the server answered with the limits of account %q: only administrators can read those of a project or a domain", limits[0].Account)
	}
	return limits, err
}

// Limit returns the limit for one tag, or without a tag the overall one. It is nil if its owner is gone.
func (c *Client) Limit(ctx context.Context, of api.Owner, kind, tag string) (*cloudstack.ResourceLimit, error) {
	limits, err := c.Limits(ctx, of, kind)
	if at := slices.IndexFunc(limits, func(l *cloudstack.ResourceLimit) bool { return l.Tag == tag }); at >= 0 {
		return limits[at], nil
	}
	if err == nil && tag != "" && len(limits) > 0 {
		return nil, fmt.Errorf("%w. Add %q to the setting %s first", ErrUncountedTag, tag, TagSetting(kind))
	}
	if err != nil && !api.IsDefinite(err) {
		return nil, err
	}
	if gone, unsure := c.ownerIsGone(ctx, of); gone || unsure != nil {
		return nil, unsure
	}
	return nil, cmp.Or(err, fmt.Errorf("the server lists no limit of type %s", kind))
}

func (c *Client) ownerIsGone(ctx context.Context, of api.Owner) (gone bool, err error) {
	switch {
	case of.ProjectID != "":
		_, err = c.Project(ctx, of.ProjectID)
	case of.Account != "":
		account, err := c.AccountNamed(ctx, of.DomainID, of.Account)
		return account == nil && err == nil, err
	default:
		_, err = byIDOrKey(ctx, c, domains, of.DomainID)
	}
	if api.IsNotFound(err) {
		return true, nil
	}
	return false, err
}

// SetLimit sets a limit. Nothing takes one back to its default.
func (c *Client) SetLimit(ctx context.Context, of api.Owner, kind, tag string, limit int64) error {
	p := &cloudstack.UpdateResourceLimitParams{}
	p.SetMax(limit)
	return c.API.Do(ctx, withLimitType(api.Idempotent(api.SDK.Limit.UpdateResourceLimit, p), kind).OwnedBy(of).WithOptional("tag", tag))
}
