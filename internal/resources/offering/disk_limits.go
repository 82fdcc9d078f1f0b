package offering

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-cloudstack/internal/kit/attrs"
	"terraform-provider-cloudstack/internal/kit/errs"
	"terraform-provider-cloudstack/internal/kit/values"
)

// The limits of a volume, which a disk offering sets for its own, and a service offering for the root volume.

// rates limit reads and writes in one unit. byteRates and iopsRates convert to it.
type rates struct {
	Read, ReadMax, ReadMaxLength, Write, WriteMax, WriteMaxLength types.Int64
}

type byteRates struct {
	Read           types.Int64 `tfsdk:"bytes_read_rate"`
	ReadMax        types.Int64 `tfsdk:"bytes_read_rate_max"`
	ReadMaxLength  types.Int64 `tfsdk:"bytes_read_rate_max_length"`
	Write          types.Int64 `tfsdk:"bytes_write_rate"`
	WriteMax       types.Int64 `tfsdk:"bytes_write_rate_max"`
	WriteMaxLength types.Int64 `tfsdk:"bytes_write_rate_max_length"`
}

type iopsRates struct {
	Read           types.Int64 `tfsdk:"iops_read_rate"`
	ReadMax        types.Int64 `tfsdk:"iops_read_rate_max"`
	ReadMaxLength  types.Int64 `tfsdk:"iops_read_rate_max_length"`
	Write          types.Int64 `tfsdk:"iops_write_rate"`
	WriteMax       types.Int64 `tfsdk:"iops_write_rate_max"`
	WriteMaxLength types.Int64 `tfsdk:"iops_write_rate_max_length"`
}

// rateUnit names the arguments of six rates. They, their values and their setters are always in the order of the fields.
type rateUnit struct{ prefix, noun string }

var inBytes, inIOPS = rateUnit{"bytes", "bytes"}, rateUnit{"iops", "operations"}

func (u rateUnit) arguments() (names []string) {
	for _, way := range []string{"_read_rate", "_write_rate"} {
		names = append(names, u.prefix+way, u.prefix+way+"_max", u.prefix+way+"_max_length")
	}
	return names
}

func (u rateUnit) attributes(number func(description string) schema.Attribute) map[string]schema.Attribute {
	var texts []string
	for _, way := range []string{"reads", "writes"} {
		texts = append(texts,
			fmt.Sprintf("The limit on %s in %s a second, or 0 for none.", way, u.noun),
			fmt.Sprintf("The limit on a burst of %s, in %s a second.", way, u.noun),
			fmt.Sprintf("The seconds that a burst of %s may last.", way))
	}
	attributes := map[string]schema.Attribute{}
	for i, name := range u.arguments() {
		attributes[name] = number(texts[i])
	}
	return attributes
}

// optionalLimit leaves a limit alone that the configuration has never had.
func optionalLimit(description string) schema.Attribute {
	return attrs.OptionalComputedInt64(description, notNegative)
}

func ratesOf(read, readMax, readMaxLength, write, writeMax, writeMaxLength int64) rates {
	return rates{
		types.Int64Value(read), types.Int64Value(readMax), types.Int64Value(readMaxLength),
		types.Int64Value(write), types.Int64Value(writeMax), types.Int64Value(writeMaxLength),
	}
}

func (r rates) all() [6]types.Int64 {
	return [6]types.Int64{r.Read, r.ReadMax, r.ReadMaxLength, r.Write, r.WriteMax, r.WriteMaxLength}
}

type rateParams interface {
	SetBytesreadrate(int64)
	SetBytesreadratemax(int64)
	SetBytesreadratemaxlength(int64)
	SetByteswriterate(int64)
	SetByteswriteratemax(int64)
	SetByteswriteratemaxlength(int64)
	SetIopsreadrate(int64)
	SetIopsreadratemax(int64)
	SetIopsreadratemaxlength(int64)
	SetIopswriterate(int64)
	SetIopswriteratemax(int64)
	SetIopswriteratemaxlength(int64)
}

func (u rateUnit) setters(p rateParams) [6]func(int64) {
	if u == inIOPS {
		return [6]func(int64){
			p.SetIopsreadrate, p.SetIopsreadratemax, p.SetIopsreadratemaxlength, p.SetIopswriterate, p.SetIopswriteratemax, p.SetIopswriteratemaxlength,
		}
	}
	return [6]func(int64){
		p.SetBytesreadrate, p.SetBytesreadratemax, p.SetBytesreadratemaxlength, p.SetByteswriterate, p.SetByteswriteratemax, p.SetByteswriteratemaxlength,
	}
}

// edit fills in the rates that differ. The server ignores a 0, except that it refuses one as the burst of a limit.
func (u rateUnit) edit(edits *values.Changes, prior, plan rates, p rateParams) {
	for i, set := range u.setters(p) {
		values.SetChangedInt(edits, prior.all()[i], values.NonZero(plan.all()[i]), set)
	}
}

func (u rateUnit) set(plan rates, p rateParams) { u.edit(new(values.Changes), rates{}, plan, p) }

// lifted returns the arguments whose limit the plan takes away, which no update does.
func (u rateUnit) lifted(prior, plan rates) (arguments []string) {
	for i, name := range u.arguments() {
		if prior.all()[i].ValueInt64() > 0 && plan.all()[i].Equal(types.Int64Value(0)) {
			arguments = append(arguments, name)
		}
	}
	return arguments
}

// checkBursts refuses an edit that leaves a burst below its limit. The server sees that only if both are in one call.
func (u rateUnit) checkBursts(prior, plan rates) error {
	names, before, after := u.arguments(), prior.all(), plan.all()
	for _, limit := range []int{0, 3} {
		burst := limit + 1
		edited := !before[limit].Equal(after[limit]) || !before[burst].Equal(after[burst])
		if edited && after[burst].ValueInt64() > 0 && after[burst].ValueInt64() < after[limit].ValueInt64() {
			return errs.OnAttribute(names[burst], fmt.Errorf("`%s` is %s, and must be at least `%s`, which is %s",
				names[burst], after[burst], names[limit], after[limit]))
		}
	}
	return nil
}

// diskIOPS is what managed storage gives a volume.
type diskIOPS struct {
	Customized types.Bool  `tfsdk:"customized_iops"`
	Reserve    types.Int64 `tfsdk:"hypervisor_snapshot_reserve"`
	Min        types.Int64 `tfsdk:"min_iops"`
	Max        types.Int64 `tfsdk:"max_iops"`
}

func iopsAttributes(customized schema.Attribute, number func(description string) schema.Attribute) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"customized_iops":             customized,
		"hypervisor_snapshot_reserve": number("The room for snapshots on managed storage, in per cent of the volume."),
		"min_iops":                    number("The IOPS that are guaranteed. It goes with `max_iops`."),
		"max_iops":                    number("The limit on IOPS. It goes with `min_iops`."),
	}
}

// check refuses what the server refuses for a new offering.
func (d diskIOPS) check() error {
	least, most := d.Min.ValueInt64(), d.Max.ValueInt64()
	switch {
	case d.Min.IsUnknown() || d.Max.IsUnknown() || d.Customized.IsUnknown() || d.Customized.ValueBool():
		return nil
	case least == 0 && most > 0:
		return errors.New("`max_iops` needs a `min_iops` of at least 1")
	case least > most:
		return errors.New("`min_iops` needs a `max_iops` that is at least as high")
	}
	return nil
}

type iopsParams interface {
	SetCustomizediops(bool)
	SetHypervisorsnapshotreserve(int)
	SetMiniops(int64)
	SetMaxiops(int64)
}

func (d diskIOPS) setIOPS(p iopsParams) {
	values.SetInt(d.Reserve, p.SetHypervisorsnapshotreserve)
	values.SetInt(values.NonZero(d.Min), p.SetMiniops)
	values.SetInt(values.NonZero(d.Max), p.SetMaxiops)
	// The server drops the IOPS unless it is told that they are not customized.
	if values.IsKnown(d.Customized) || d.Min.ValueInt64() > 0 {
		p.SetCustomizediops(d.Customized.ValueBool())
	}
}
