package infrastructure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-cloudstack/internal/kit/values"
)

type vlanSpan struct{ first, last uint64 }

func (s vlanSpan) within(other vlanSpan) bool { return other.first <= s.first && s.last <= other.last }

func (s vlanSpan) overlaps(other vlanSpan) bool {
	return s.first <= other.last && other.first <= s.last
}

// touches reports spans of which one begins just after the other.
func (s vlanSpan) touches(other vlanSpan) bool {
	return s.first == other.last+1 || other.first == s.last+1
}

func parseVLANSpan(text string) (vlanSpan, error) {
	spans, err := parseVLANs(text)
	if len(spans) != 1 {
		return vlanSpan{}, cmp.Or(err, fmt.Errorf("%q is not one range such as 100-199", text))
	}
	return spans[0], nil
}

// vlanSet is sorted and merged, as the server reports one.
type vlanSet []vlanSpan

// vniBits is the width of the widest tag, which is a GRE key.
const vniBits = 32

func parseVLANs(text string) (merged vlanSet, _ error) {
	var spans vlanSet
	for _, part := range values.SplitList(text) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.ParseUint(strings.TrimSpace(from), 10, vniBits)
		last, badLast := strconv.ParseUint(strings.TrimSpace(to), 10, vniBits)
		if badFirst != nil || badLast != nil || last < first {
			return nil, fmt.Errorf("%q is not a range such as 100-199", part)
		}
		spans = append(spans, vlanSpan{first, last})
	}
	slices.SortFunc(spans, func(a, b vlanSpan) int { return cmp.Compare(a.first, b.first) })
	for _, span := range spans {
		if end := len(merged) - 1; end >= 0 && span.first <= merged[end].last+1 {
			merged[end].last = max(merged[end].last, span.last)
		} else {
			merged = append(merged, span)
		}
	}
	return merged, nil
}

func (s vlanSet) String() string {
	parts := make([]string, len(s))
	for i, span := range s {
		parts[i] = fmt.Sprintf("%d-%d", span.first, span.last)
	}
	return strings.Join(parts, ",")
}

func sameVLANs(a, b string) bool {
	first, badFirst := parseVLANs(a)
	second, badSecond := parseVLANs(b)
	return badFirst == nil && badSecond == nil && slices.Equal(first, second)
}

// sameVLAN compares single VLANs, to which the server gives a scheme.
func sameVLAN(a, b string) bool {
	return strings.EqualFold(strings.TrimPrefix(a, "vlan://"), strings.TrimPrefix(b, "vlan://"))
}
