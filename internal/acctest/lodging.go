package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"terraform-provider-cloudstack/internal/acctest/live"
	"terraform-provider-cloudstack/internal/acctest/simulator"
)

// lodging is the accounts and projects that one test has on a live cloud. Its
// calls take no test's context, which has ended by the time that cleanups run.
type lodging struct {
	t          *testing.T
	root       *live.Client
	prefix     string
	mayExpunge bool
	alone      bool
	// before is set for a test that is alone.
	before live.Census

	mu       sync.Mutex
	accounts map[simulator.Role]*live.Account
	projects []string
	// settings holds the earlier values of the global settings that the test changed.
	settings map[string]string
}

func lodge(t *testing.T, root *live.Client, mayExpunge bool) *lodging {
	l := &lodging{
		t: t, root: root, prefix: live.NewPrefix(), mayExpunge: mayExpunge,
		accounts: map[simulator.Role]*live.Account{}, settings: map[string]string{},
	}
	t.Cleanup(l.leave)
	return l
}

func (l *lodging) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// stockNames are those of the simulator's accounts. A real server has an account called admin already.
var stockNames = map[simulator.Role]string{
	simulator.DomainAdmin: simulator.DomainAdminAccount, simulator.User: simulator.UserAccount, simulator.Outsider: simulator.OutsiderAccount,
}

// takeWholeCloud makes the simulator's accounts and project anew, under their names.
func (l *lodging) takeWholeCloud() {
	ctx := context.Background()
	l.alone = true
	l.check(l.root.DeleteProjectNamed(ctx, simulator.Project))
	for _, name := range stockNames {
		l.check(l.root.DeleteAccountNamed(ctx, name))
	}
	var err error
	l.before, err = l.root.Census(ctx)
	l.check(err)
	l.makeProject(simulator.Project, simulator.Admin, simulator.User, simulator.DomainAdmin)
	l.account(simulator.Outsider)
}

func (l *lodging) account(role simulator.Role) *live.Account {
	l.t.Helper()
	account, err := l.open(role)
	l.check(err)
	return account
}

// open makes a role's account when it is first needed.
func (l *lodging) open(role simulator.Role) (*live.Account, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if account := l.accounts[role]; account != nil {
		return account, nil
	}
	name := l.prefix + string(role)
	if l.alone && role != simulator.Admin {
		name = stockNames[role]
	}
	account, err := l.root.NewAccount(context.Background(), name, role, l.mayExpunge)
	if err == nil {
		l.accounts[role] = account
	}
	return account, err
}

func (l *lodging) makeProject(name string, owner simulator.Role, members ...simulator.Role) {
	l.t.Helper()
	id, err := l.root.NewProject(context.Background(), name, l.account(owner))
	l.check(err)
	l.projects = append(l.projects, name)
	for _, role := range members {
		_, err := l.root.Do(context.Background(), "addAccountToProject", "projectid", id, "account", l.account(role).Name)
		l.check(err)
	}
}

func (l *lodging) do(role simulator.Role, command string, params []string) (json.RawMessage, error) {
	account, err := l.open(role)
	if err == nil && command == "updateConfiguration" && len(params) == 4 {
		err = l.remember(params[slices.Index(params, "name")+1])
	}
	if err != nil {
		return nil, err
	}
	return account.Client.Do(context.Background(), command, params...)
}

func (l *lodging) remember(setting string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.settings[setting]; !known {
		l.settings[setting], _, err = l.root.Setting(context.Background(), setting)
	}
	return err
}

func (l *lodging) leave() {
	ctx := context.Background()
	var failures []error
	for name, value := range l.settings {
		_, err := l.root.Do(ctx, "updateConfiguration", "name", name, "value", value)
		failures = append(failures, err)
	}
	for _, name := range l.projects {
		failures = append(failures, l.root.DeleteProjectNamed(ctx, name))
	}
	if l.alone {
		// An account cannot be deleted while it is the only administrator of a project, and an offering while it is used.
		_ = l.root.DeleteNewerThan(ctx, l.before)
		failures = append(failures, l.root.DeleteNewerThan(ctx, l.before))
	}
	for _, account := range l.accounts {
		failures = append(failures, l.root.DeleteAccountNamed(ctx, account.Name))
	}
	if err := errors.Join(failures...); err != nil {
		l.t.Log(fmt.Errorf("the test leaves something on the cloud: %w", err))
	}
}
