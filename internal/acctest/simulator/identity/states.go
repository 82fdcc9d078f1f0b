package identity

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// The simulator keeps these states, and stops instances for them. It still takes the keys of a user who is shut out.

const locked, disabled = "locked", "disabled"

func statePart() cloud.Part {
	setUser := func(state string) cloud.Handler {
		return func(r *cloud.Request) (cloud.Body, error) {
			u := cloud.Arg[*cloud.User](r, "id")
			u.State = state
			return cloud.Wrap("user", describeUser(u))
		}
	}
	setProject := func(state string) cloud.Handler {
		return func(r *cloud.Request) (cloud.Body, error) {
			p := cloud.Arg[*cloud.Project](r, "id")
			setState(r, p.Account, state)
			return cloud.Wrap("project", describeProject(r, p))
		}
	}
	return cloud.Part{Commands: []cloud.Command{
		{Name: "enableAccount", AnyAdmin: true, Params: "id:account", Run: func(r *cloud.Request) (cloud.Body, error) { return setAccount(r, "") }},
		{Name: "disableAccount", AnyAdmin: true, Class: "account.DisableAccountCmd", Params: "id:account lock:bool!", Run: disableAccount},
		{Name: "enableUser", AnyAdmin: true, Params: "id:user!", Run: setUser("")},
		{Name: "disableUser", AnyAdmin: true, Class: "user.DisableUserCmd", Params: "id:user!", Run: setUser(disabled)},
		{Name: "activateProject", Since: "3.0.0", Class: "project.ActivateProjectCmd", Params: "id:project!", Run: setProject("")},
		{Name: "suspendProject", Since: "3.0.0", Class: "project.SuspendProjectCmd", Params: "id:project!", Run: setProject(disabled)},
	}}
}

func setState(r *cloud.Request, a *cloud.Account, state string) {
	if a.State = state; state == disabled {
		cloud.DisablingAccount.Raise(r, a)
	}
}

func setAccount(r *cloud.Request, state string) (cloud.Body, error) {
	a := cloud.Arg[*cloud.Account](r, "id")
	setState(r, a, state)
	return cloud.Wrap("account", describeAccount(r, a, true))
}

func disableAccount(r *cloud.Request) (cloud.Body, error) {
	switch {
	case !r.Flag("lock"):
		return setAccount(r, disabled)
	case cloud.Arg[*cloud.Account](r, "id").State == disabled:
		return nil, cloud.APIError(cloud.CodeInternal, "Command failed due to Internal Server Error")
	}
	return setAccount(r, locked)
}

func stateOfProject(p *cloud.Project) string {
	if p.Account.State == disabled {
		return "Suspended"
	}
	return "Active"
}
