package explorer

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-cloudstack/internal/acctest/explorer/driver"
	"terraform-provider-cloudstack/internal/kit/args"
)

// variants are the configurations between which the moves go.
type variants struct {
	// a and b have the argument's two values. For the whole object they are the contract's create and its edit, which may be nil.
	a, b driver.Config
	// base is the contract's create.
	base driver.Config
	// ground is base with what must stand beside the argument.
	ground driver.Config
	// lacking is what without returns, once it has been sought.
	lacking driver.Config
	sought  bool

	untried   string
	tentative bool
}

func (e *expedition) variantsOn(site Site) variants {
	base := e.parse(site.Config)
	if e.argument != Whole {
		return e.vary(site, base, e.argument)
	}
	whole := variants{a: base, base: base}
	if site.Edit != "" {
		whole.b = e.parse(site.Edit)
	}
	return whole
}

func (e *expedition) parse(source string) driver.Config {
	config, err := e.schema.Parse(source)
	if err != nil {
		e.t.Fatalf("%v, in:\n%s", err, source)
	}
	return config
}

// vary puts an argument's sample on top of a configuration.
func (e *expedition) vary(site Site, base driver.Config, argument string) variants {
	// A version only says when to send its secret again, so it is varied beside the secret's first value.
	if secret, isVersion := strings.CutSuffix(argument, args.VersionSuffix); isVersion {
		v := e.vary(site, base, secret+args.WriteOnlySuffix)
		v.b, v.ground = v.a.With(driver.Config{argument: cty.NumberIntVal(2)}), v.a
		return v
	}
	sample := site.Sample(argument)
	v := variants{base: base, untried: sample.Untried, tentative: sample.Tentative}
	if v.untried != "" {
		return v
	}
	v.ground = base.With(e.parse(sample.With))
	if block, _, nested := strings.Cut(argument, "."); nested && !v.ground.Has(block) {
		whole := site.Sample(block)
		v.ground = base.With(e.parse(whole.With), e.parse(sample.With), e.parse(e.written(block, whole.A)))
	}
	v.a, v.b = e.sampled(v.ground, argument, sample.A, 1), e.sampled(v.ground, argument, sample.B, 2)
	return v
}

// written is the HCL that gives an argument a sample's value.
func (e *expedition) written(argument, value string) string {
	if block, inner, nested := strings.Cut(argument, "."); nested {
		return fmt.Sprintf("%s {\n%s = %s\n}", block, inner, value)
	}
	if e.schema[argument].Block {
		return fmt.Sprintf("%s {\n%s\n}", argument, value)
	}
	return argument + " = " + value
}

func (e *expedition) sampled(ground driver.Config, argument, value string, version int64) driver.Config {
	config := ground.Setting(argument, e.parse(e.written(argument, value)).At(argument))
	if secret, writeOnly := strings.CutSuffix(argument, args.WriteOnlySuffix); writeOnly {
		delete(config, secret)
		if _, versioned := e.schema[secret+args.VersionSuffix]; versioned {
			config[secret+args.VersionSuffix] = cty.NumberIntVal(version)
		}
	}
	return config
}

// without returns a configuration that lacks the argument and passes the plan of a create, or nil. What stands beside the
// argument stays, if it can. The trial must not have begun.
func (r *trial) without() driver.Config {
	if !r.sought {
		r.sought = true
		for _, config := range []driver.Config{r.ground, r.base} {
			if config = config.Setting(r.argument, cty.NilVal); r.lacking == nil && !r.plan(config, false).Failed() {
				r.lacking = config
			}
		}
	}
	return r.lacking
}
