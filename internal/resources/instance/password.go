package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/cloudstack-go/v2/cloudstack"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
	"terraform-provider-cloudstack/internal/service/api"
	"terraform-provider-cloudstack/internal/service/instance"
	"terraform-provider-cloudstack/internal/service/storage"
)

// A password reaches its guest through the default network's router. A deployment hands it over only
// if it starts the instance, and a reset only if the network has a router. Otherwise the server drops it in silence.

var errNoRouter = errors.New("the default network has no router until an instance has run in it, and the server would drop the password." +
	" Start this instance first and set the password afterwards, or use a persistent network")

// router is what is known of a network's router.
type router int

const (
	routerUnknown router = iota
	routerPresent
	routerAbsent
)

func (x *machine) routerOf(ctx context.Context, networkID string) (router, error) {
	if networkID == "" {
		return routerUnknown, nil
	}
	network, err := x.Client.Networks.Network(ctx, x.m.Project.ValueString(), networkID)
	switch {
	case api.IsHidden(err):
		return routerUnknown, nil
	case err != nil:
		return routerUnknown, err
	case network.State == "Implemented" || usesConfigDrive(network):
		return routerPresent, nil
	case network.State == "Allocated":
		return routerAbsent, nil
	}
	return routerUnknown, nil
}

// usesConfigDrive reports a network that keeps passwords without a router.
func usesConfigDrive(network *cloudstack.Network) bool {
	return slices.ContainsFunc(network.Service, func(s cloudstack.NetworkServiceInternal) bool {
		return s.Name == "UserData" && len(s.Provider) > 0 && s.Provider[0].Name == "ConfigDrive"
	})
}

// deployPassword goes after the choice whether the deployment starts the instance, and may overrule it.
func (e *updater) deployPassword(ctx context.Context, d *instance.Deployment, run bool) error {
	if !values.IsSet(e.config.Password) {
		return nil
	}
	if err := e.checkPasswordEnabled(ctx, d); err != nil {
		return err
	}
	// An instance with earlier data is never started by its deployment.
	run = run && e.source == nil
	if starts, _ := d.GetStartvm(); !starts {
		switch router, err := e.routerOf(ctx, e.config.defaultInterface().NetworkID.ValueString()); {
		case err != nil:
			return err
		case !run && router == routerAbsent:
			return errNoRouter
		case !run || router == routerPresent:
			// applyPassword takes over.
			e.m.PasswordVersion = types.Int64Null()
			return nil
		}
		d.SetStartvm(true)
		e.diags.AddAttributeWarning(path.Root("password_wo"), "Data disks and `iso` are attached just after the first start",
			"The network is not known to have a router yet, so only a deployment that starts the instance can deliver `password_wo`."+
				" A script that needs them at first boot should wait for them.")
	}
	d.SetPassword(e.config.Password.ValueString())
	return nil
}

func (e *updater) checkPasswordEnabled(ctx context.Context, d *instance.Deployment) error {
	templateID, _ := d.GetTemplateid()
	if e.source != nil {
		templateID = e.source.TemplateID
	}
	if templateID == "" {
		return nil
	}
	template, err := e.Client.Images.CachedTemplate(ctx, e.m.Project.ValueString(), templateID)
	if template != nil && !template.Passwordenabled {
		return fmt.Errorf("the template %q is not password enabled, so the server would ignore the password", template.Name)
	}
	return err
}

func (e *updater) changesPassword() bool {
	return !e.plan.PasswordVersion.IsNull() && !e.plan.PasswordVersion.Equal(e.m.PasswordVersion)
}

func (e *updater) applyPassword(ctx context.Context) error {
	if e.changesPassword() {
		err := e.checkRouter(ctx)
		if err == nil {
			err = e.Client.Instances.SetPassword(ctx, e.vm, e.config.Password.ValueString())
		}
		if err != nil {
			return errs.OnAttribute("password_wo_version", err)
		}
	}
	e.m.PasswordVersion = e.plan.PasswordVersion
	return nil
}

// checkRouter matters only for an instance that has never run: a network that has fallen idle keeps its router.
func (e *updater) checkRouter(ctx context.Context) error {
	nic := instance.DefaultNIC(e.vm)
	if e.hasRun || nic == nil {
		return nil
	}
	root, err := e.rootVolume(ctx)
	if err != nil || root == nil || root.State != storage.VolumeAllocated {
		return err
	}
	router, err := e.routerOf(ctx, nic.Networkid)
	if router == routerAbsent {
		return errNoRouter
	}
	if router == routerUnknown && err == nil {
		e.diags.AddAttributeWarning(path.Root("password_wo"), "The password of "+e.vm.Name+" may not arrive",
			"If no instance has ever run in its default network, that has no router, and the server drops the password.")
	}
	return err
}
