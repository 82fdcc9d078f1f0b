package simulator

import (
	"slices"
	"strings"
	"unicode/utf8"
)

type tag struct{ key, value string }

func tagCommands() []command {
	const params = "resourceids:list! resourcetype! "
	return []command{
		{name: "createTags", since: "4.0.0", class: "tag.CreateTagsCmd", params: params + "tags:map!", run: createTags},
		{name: "deleteTags", since: "4.0.0", class: "tag.DeleteTagsCmd", params: params + "tags:map", run: deleteTags},
		{name: "listTags", since: "4.0.0", params: scopeParams + "key value resourceid resourcetype", run: listTags},
	}
}

func (r *request) tagList() []tag {
	return each(r.entries("tags"), func(entry map[string]string) tag { return tag{entry["key"], entry["value"]} })
}

// selects reports whether a tag has this key and, if one is given, this value.
func (t tag) selects(other tag) bool {
	return strings.EqualFold(t.key, other.key) && (t.value == "" || strings.EqualFold(t.value, other.value))
}

func (r *record) hasTag(wanted tag) bool { return slices.ContainsFunc(r.tags, wanted.selects) }

type tagReply struct {
	Key          string `json:"key"`
	Value        string `json:"value"`
	ResourceType string `json:"resourcetype"`
	ResourceID   string `json:"resourceid"`
	ownerFields
}

func (r *record) tagReplies() []tagReply {
	return each(r.tags, func(t tag) tagReply { return tagReply{t.key, t.value, kinds[r.kind].tagType, r.id, r.owner.fields()} })
}

// taggedRows resolves resourceids, which bind cannot check because their kind varies.
func (r *request) taggedRows() ([]*record, error) {
	var wanted kind
	for candidate, facts := range kinds {
		if facts.tagType != "" && strings.EqualFold(facts.tagType, r.text("resourcetype")) {
			wanted = candidate
		}
	}
	if wanted == "" {
		return nil, invalid("The resource type %s doesn't support resource tags", r.text("resourcetype"))
	}
	var rows []*record
	for _, id := range r.list("resourceids") {
		found, ok := lookup[object](r.cloud, id)
		// Forwards and balancers are rows of the firewall table too.
		_, isRule := found.(*rule)
		if !ok || found.row().kind != wanted && (wanted != "firewall" || !isRule) {
			return nil, invalid("Unable to find resource by id %s and type %s", id, kinds[wanted].tagType)
		}
		if err := r.checkControl(found.row()); err != nil {
			return nil, err
		}
		rows = append(rows, found.row())
	}
	return rows, nil
}

func (r *request) newTags() ([]tag, error) {
	var tags []tag
	for _, t := range r.tagList() {
		if t.key == "" || t.value == "" {
			return nil, invalid("Value for the key %s is either null or empty", t.key)
		}
		if utf8.RuneCountInString(t.key) > defaultLength || utf8.RuneCountInString(t.value) > defaultLength {
			return nil, uncaught("Unable to persist on DB, due to: Data truncation: Data too long for tag %.20s", t.key)
		}
		tags = append(where(tags, func(earlier tag) bool { return earlier.key != t.key }), t)
	}
	return tags, nil
}

func createTags(r *request) (body, error) {
	rows, err := r.taggedRows()
	if err != nil {
		return nil, err
	}
	tags, err := r.newTags()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		for i, t := range tags {
			if key := (tag{key: t.key}); row.hasTag(key) || slices.ContainsFunc(tags[:i], key.selects) {
				return nil, uncaught("tag %s already on %s with id %s", t.key, kinds[row.kind].tagType, row.id)
			}
		}
	}
	for _, row := range rows {
		row.tags = append(row.tags, tags...)
	}
	return success()
}

func deleteTags(r *request) (body, error) {
	rows, err := r.taggedRows()
	if err != nil {
		return nil, err
	}
	doomed, deleted := r.tagList(), 0
	for _, row := range rows {
		kept := where(row.tags, func(t tag) bool {
			return len(doomed) > 0 && !slices.ContainsFunc(doomed, func(d tag) bool { return d.selects(t) })
		})
		deleted += len(row.tags) - len(kept)
		row.tags = kept
	}
	if deleted == 0 {
		return nil, apiError(codeInternal, "Failed to delete tags")
	}
	return success()
}

func listTags(r *request) (body, error) {
	inScope, err := r.scope(byOwner)
	if err != nil {
		return nil, err
	}
	var rows []*record
	if found, ok := r.objects[r.text("resourceid")]; ok {
		rows = append(rows, found.row())
	} else if !r.has("resourceid") {
		for _, o := range r.objects {
			if len(o.row().tags) > 0 {
				rows = append(rows, o.row())
			}
		}
		slices.SortFunc(rows, func(a, b *record) int { return a.number - b.number })
	}
	is := func(name, value string) bool { return !r.has(name) || strings.EqualFold(r.text(name), value) }
	var tags []tagReply
	for _, row := range where(rows, inScope) {
		tags = append(tags, where(row.tagReplies(), func(t tagReply) bool {
			return is("key", t.Key) && is("value", t.Value) && is("resourcetype", t.ResourceType)
		})...)
	}
	return page(r, "tag", tags, itself)
}
