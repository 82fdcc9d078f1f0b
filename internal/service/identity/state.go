package identity

import (
	"context"
	"errors"
	"strconv"

	"github.com/apache/cloudstack-go/v2/cloudstack"

	"terraform-provider-cloudstack/internal/service/api"
)

// The states of accounts and users, and those of projects.
const (
	Enabled, Locked, Disabled = "enabled", "locked", "disabled"
	Active, Suspended         = "Active", "Suspended"
)

// Inherit is the access by API keys of an account or a user that is neither Enabled nor Disabled by itself.
const Inherit = "inherit"

// CheckNotCaller refuses to shut out the account or the user that the provider signs in with.
func (c *Client) CheckNotCaller(ctx context.Context, id string) error {
	user, _ := c.Caller(ctx)
	if callerID, _ := c.CallerID(ctx); callerID == id || user != nil && user.Accountid == id {
		return errors.New("this is the account or user that the provider signs in with, so the provider would be locked out. Use another account's keys")
	}
	return nil
}

// SetAccountState enables, locks or disables an account. Disabling it stops its instances.
func (c *Client) SetAccountState(ctx context.Context, id, state string) error {
	if state == Enabled {
		return c.API.Do(ctx, api.Idempotent(api.SDK.Account.EnableAccount, &cloudstack.EnableAccountParams{}).With("id", id))
	}
	disable := api.Idempotent(api.SDK.Account.DisableAccount, &cloudstack.DisableAccountParams{})
	return c.API.Do(ctx, disable.With("id", id).With("lock", strconv.FormatBool(state == Locked)))
}

// SetUserState enables or disables a user.
func (c *Client) SetUserState(ctx context.Context, id, state string) error {
	if state == Enabled {
		return c.API.Do(ctx, api.Idempotent(api.SDK.User.EnableUser, api.SDK.User.NewEnableUserParams(id)))
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.User.DisableUser, api.SDK.User.NewDisableUserParams(id)))
}

// SetProjectState activates or suspends a project. Suspending it stops its instances.
func (c *Client) SetProjectState(ctx context.Context, id, state string) error {
	if state == Active {
		return c.API.Do(ctx, api.Idempotent(api.SDK.Project.ActivateProject, api.SDK.Project.NewActivateProjectParams(id)))
	}
	return c.API.Do(ctx, api.Idempotent(api.SDK.Project.SuspendProject, api.SDK.Project.NewSuspendProjectParams(id)))
}
