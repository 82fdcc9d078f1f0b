// Package errs turns errors into diagnostics.
package errs

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
)

type attributeError struct {
	at  path.Path
	err error
}

func (e attributeError) Error() string { return e.err.Error() }
func (e attributeError) Unwrap() error { return e.err }

// AtPath ties an error, if there is one, to the argument that caused it.
func AtPath(at path.Path, err error) error {
	if err == nil {
		return nil
	}
	return attributeError{at: at, err: err}
}

// OnAttribute is AtPath for a top-level argument.
func OnAttribute(argument string, err error) error {
	return AtPath(path.Root(argument), err)
}

// Add turns an error, if there is one, into a diagnostic.
func Add(diags *diag.Diagnostics, summary string, err error) bool {
	if tied, ok := errors.AsType[attributeError](err); ok {
		diags.AddAttributeError(tied.at, summary, err.Error())
	} else if err != nil {
		diags.AddError(summary, err.Error())
	}
	return err != nil
}

// Append adds diagnostics, and reports whether there is any error so far.
func Append(diags *diag.Diagnostics, more ...diag.Diagnostics) bool {
	for _, added := range more {
		diags.Append(added...)
	}
	return diags.HasError()
}
