package offering

import (
	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

const rateParams = ` bytesreadrate:int bytesreadratemax:int bytesreadratemaxlength:int byteswriterate:int byteswriteratemax:int byteswriteratemaxlength:int
	iopsreadrate:int iopsreadratemax:int iopsreadratemaxlength:int iopswriterate:int iopswriteratemax:int iopswriteratemaxlength:int `

type rateFields struct {
	Read           int `json:"diskBytesReadRate,omitempty"`
	ReadMax        int `json:"diskBytesReadRateMax,omitempty"`
	ReadMaxLength  int `json:"diskBytesReadRateMaxLength,omitempty"`
	Write          int `json:"diskBytesWriteRate,omitempty"`
	WriteMax       int `json:"diskBytesWriteRateMax,omitempty"`
	WriteMaxLength int `json:"diskBytesWriteRateMaxLength,omitempty"`

	IOPSRead           int `json:"diskIopsReadRate,omitempty"`
	IOPSReadMax        int `json:"diskIopsReadRateMax,omitempty"`
	IOPSReadMaxLength  int `json:"diskIopsReadRateMaxLength,omitempty"`
	IOPSWrite          int `json:"diskIopsWriteRate,omitempty"`
	IOPSWriteMax       int `json:"diskIopsWriteRateMax,omitempty"`
	IOPSWriteMaxLength int `json:"diskIopsWriteRateMaxLength,omitempty"`

	MinIOPS int `json:"miniops,omitempty"`
	MaxIOPS int `json:"maxiops,omitempty"`
	Reserve int `json:"hypervisorsnapshotreserve,omitempty"`
}

// setRates ignores a rate that is not above 0, so that none can be cleared.
func (f *rateFields) setRates(r *cloud.Request) {
	for name, rate := range map[string]*int{
		"bytesreadrate": &f.Read, "bytesreadratemax": &f.ReadMax, "bytesreadratemaxlength": &f.ReadMaxLength,
		"byteswriterate": &f.Write, "byteswriteratemax": &f.WriteMax, "byteswriteratemaxlength": &f.WriteMaxLength,
		"iopsreadrate": &f.IOPSRead, "iopsreadratemax": &f.IOPSReadMax, "iopsreadratemaxlength": &f.IOPSReadMaxLength,
		"iopswriterate": &f.IOPSWrite, "iopswriteratemax": &f.IOPSWriteMax, "iopswriteratemaxlength": &f.IOPSWriteMaxLength,
	} {
		if r.Integer(name) > 0 {
			*rate = r.Integer(name)
		}
	}
}

// checkBursts compares a limit and its burst only if the call has both.
func checkBursts(r *cloud.Request) error {
	for _, rate := range []string{"iopsreadrate", "iopswriterate", "bytesreadrate", "byteswriterate"} {
		if r.Has(rate) && r.Has(rate+"max") && r.Integer(rate+"max") < r.Integer(rate) {
			return cloud.Invalid("%s (%d) cannot be greater than its maximum rate (%d)", rate, r.Integer(rate), r.Integer(rate+"max"))
		}
	}
	return nil
}

// checkIOPS looks only at IOPS that the server keeps.
func checkIOPS(r *cloud.Request) error {
	switch {
	case r.FlagOr("customizediops", true) || !r.HasAny("miniops", "maxiops"):
		return nil
	case r.Integer("miniops") <= 0:
		return cloud.Invalid("The min IOPS must be greater than 0.")
	case r.Integer("miniops") > r.Integer("maxiops"):
		return cloud.Invalid("The min IOPS must be less than or equal to the max IOPS.")
	}
	return nil
}

func checkCacheMode(r *cloud.Request) error {
	mode := cloud.OneOf(r.Text("cachemode"), "none", "writeback", "writethrough", "hypervisor_default")
	if r.Has("cachemode") && (mode == "" || mode == "hypervisor_default" && !r.Knows("4.19")) {
		return cloud.Invalid("Invalid cache mode (%s).", r.Text("cachemode"))
	}
	return nil
}
