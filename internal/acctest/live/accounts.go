package live

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"terraform-provider-cloudstack/internal/acctest/simulator"
	"terraform-provider-cloudstack/internal/service/api"
)

// Account is one that a test made, with a client that acts for it.
type Account struct {
	Name, DomainID string
	Keys           Keys
	Client         *Client
}

// accountTypes give an account the stock role of that type.
var accountTypes = map[simulator.Role]string{simulator.User: "0", simulator.Outsider: "0", simulator.Admin: "1", simulator.DomainAdmin: "2"}

// NewAccount makes an account in the caller's domain.
func (c *Client) NewAccount(ctx context.Context, name string, role simulator.Role, mayExpunge bool) (*Account, error) {
	made, err := Make[struct {
		ID, DomainID string
		User         []api.Named
	}](ctx, c, "createAccount", "username", name, "accounttype", accountTypes[role], "password", "Aa1-"+rand.Text(),
		"email", name+"@example.com", "firstname", name, "lastname", "cloud")
	if err != nil {
		return nil, err
	}
	keys, err := Make[Keys](ctx, c, "registerUserKeys", "id", made.User[0].ID)
	if err == nil {
		_, err = c.Do(ctx, "updateConfiguration", "name", simulator.UsersMayExpunge, "value", strconv.FormatBool(mayExpunge), "accountid", made.ID)
	}
	if err != nil {
		return nil, err
	}
	config := c.config
	config.APIKey, config.SecretKey = keys.APIKey, keys.SecretKey
	client, err := connect(config)
	return &Account{Name: name, DomainID: made.DomainID, Keys: keys, Client: client}, err
}

// DeleteAccountNamed deletes an account of the caller's domain, if there is one, with all that it owns.
func (c *Client) DeleteAccountNamed(ctx context.Context, name string) error {
	accounts, err := List[struct{ ID, Name, Domain string }](ctx, c, "listAccounts", "name", name, "listall", "true")
	for _, account := range accounts {
		if err == nil && account.Name == name && account.Domain == simulator.Domain {
			err = c.deleteProjectsOf(ctx, name)
			_, refusal := c.Do(ctx, "deleteAccount", "id", account.ID)
			err = errors.Join(err, refusal)
		}
	}
	return err
}

// deleteProjectsOf deletes the projects that only this account administers, which would keep it from being deleted.
func (c *Client) deleteProjectsOf(ctx context.Context, account string) error {
	projects, err := List[struct {
		ID, Domain string
		Owner      []struct{ Account string }
	}](ctx, c, "listProjects", "listall", "true")
	for _, project := range projects {
		if err == nil && project.Domain == simulator.Domain && len(project.Owner) == 1 && project.Owner[0].Account == account {
			_, err = c.Do(ctx, "deleteProject", "id", project.ID, "cleanup", "true")
		}
	}
	return err
}

// NewProject makes a project that an account administers, and returns its ID.
func (c *Client) NewProject(ctx context.Context, name string, owner *Account) (string, error) {
	made, err := Make[api.Named](ctx, c, "createProject", "name", name, "displaytext", name, "account", owner.Name, "domainid", owner.DomainID)
	return made.ID, err
}

// DeleteProjectNamed deletes a project, if there is one, with all that it owns.
func (c *Client) DeleteProjectNamed(ctx context.Context, name string) error {
	id, err := c.projectID(ctx, name)
	if id != "" {
		_, err = c.Do(ctx, "deleteProject", "id", id, "cleanup", "true")
	}
	return err
}

// Setting returns a global setting, and whether the server has it.
func (c *Client) Setting(ctx context.Context, name string) (value string, known bool, err error) {
	found, err := List[struct{ Name, Value string }](ctx, c, "listConfigurations", "name", name)
	for _, setting := range found {
		if setting.Name == name {
			return setting.Value, true, nil
		}
	}
	return "", false, err
}

// Make runs a command, and returns the object that its reply wraps, or the first if it lists them.
func Make[T any](ctx context.Context, c *Client, command string, params ...string) (made T, err error) {
	reply, err := c.Do(ctx, command, params...)
	if err != nil {
		return made, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(reply, &fields); err != nil {
		return made, err
	}
	for _, value := range fields {
		var rows []T
		if json.Unmarshal(value, &rows) == nil && len(rows) > 0 {
			return rows[0], nil
		}
		if value[0] == '{' {
			err = json.Unmarshal(value, &made)
			return made, err
		}
	}
	return made, fmt.Errorf("%s returned no object: %s", command, reply)
}
