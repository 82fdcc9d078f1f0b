package cloud

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

type Tag struct {
	key, value string
	// resourceType is set if the tag was made under its kind's OtherTagType.
	resourceType string
	// leftBy is set if the object has lost the owner that the tag was made for, and still belongs to.
	leftBy *Account
}

// LeaveTags keeps the tags of an object with its owner, who is about to give it up.
func (r *Record) LeaveTags() {
	for i := range r.Tags {
		r.Tags[i].leftBy = cmp.Or(r.Tags[i].leftBy, r.Owner)
	}
}

func tagPart() Part {
	const params = "resourceids:list! resourcetype! "
	return Part{
		Commands: []Command{
			{Name: "createTags", Since: "4.0.0", Class: "tag.CreateTagsCmd", Params: params + "tags:map!", Run: createTags},
			{Name: "deleteTags", Since: "4.0.0", Class: "tag.DeleteTagsCmd", Params: params + "tags:map", Run: deleteTags},
			{Name: "listTags", Since: "4.0.0", Params: ScopeParams + "key value resourceid resourcetype", Run: listTags},
		},
		Replies: Replies{"listTags": reflect.TypeFor[TagReply]()},
	}
}

func (r *Request) tagList() []Tag {
	return Each(r.Entries("tags"), func(entry map[string]string) Tag { return Tag{key: entry["key"], value: entry["value"]} })
}

// selects reports whether a tag has this key and, if one is given, this value.
func (t Tag) selects(other Tag) bool {
	return strings.EqualFold(t.key, other.key) && (t.value == "" || strings.EqualFold(t.value, other.value))
}

func (r *Record) hasTag(wanted Tag) bool { return slices.ContainsFunc(r.Tags, wanted.selects) }

type TagReply struct {
	Key          string `json:"key"`
	Value        string `json:"value"`
	ResourceType string `json:"resourcetype"`
	ResourceID   string `json:"resourceid"`
	OwnerFields
}

func (r *Record) TagReplies() []TagReply {
	return Each(r.Tags, r.tagReply)
}

func (r *Record) tagReply(t Tag) TagReply {
	return TagReply{t.key, t.value, cmp.Or(t.resourceType, r.Kind.TagType), r.ID, cmp.Or(t.leftBy, r.Owner).Fields()}
}

// BareTag is a tag in the reply of an object that names no more of it.
type BareTag struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// BareTags lists the tags without their owner.
func (r *Record) BareTags() []BareTag {
	return Each(r.Tags, func(t Tag) BareTag { return BareTag{t.key, t.value} })
}

func (r *Request) namesTagType(name string) bool {
	return name != "" && strings.EqualFold(name, r.Text("resourcetype"))
}

// taggedRows resolves resourceids, which Bind cannot check because their kind varies.
func (r *Request) taggedRows() ([]*Record, error) {
	var wanted *Kind
	for _, candidate := range r.catalog.kinds {
		if r.namesTagType(candidate.TagType) || r.namesTagType(candidate.OtherTagType) {
			wanted = candidate
		}
	}
	if wanted == nil {
		return nil, Invalid("The resource type %s doesn't support resource tags", r.Text("resourcetype"))
	}
	var rows []*Record
	for _, id := range r.List("resourceids") {
		found, ok := Lookup[Object](r.Cloud, id)
		if !ok || found.Row().Kind != wanted && found.Row().Kind.StoredAs != wanted {
			return nil, Invalid("Unable to find resource by id %s and type %s", id, wanted.TagType)
		}
		if err := r.CheckControl(found.Row()); err != nil {
			return nil, err
		}
		rows = append(rows, found.Row())
	}
	return rows, nil
}

// NewTags checks the parameter tags and returns it.
func (r *Request) NewTags() ([]Tag, error) {
	var tags []Tag
	for _, t := range r.tagList() {
		if t.key == "" || t.value == "" {
			return nil, Invalid("Value for the key %s is either null or empty", t.key)
		}
		if utf8.RuneCountInString(t.key) > defaultLength || utf8.RuneCountInString(t.value) > defaultLength {
			return nil, Uncaught("Unable to persist on DB, due to: Data truncation: Data too long for tag %.20s", t.key)
		}
		if strings.ContainsFunc(t.key+t.value, func(char rune) bool { return utf8.RuneLen(char) > 3 }) {
			return nil, Uncaught("Unable to persist on DB, due to: the collation utf8mb3_general_ci cannot hold the parameter")
		}
		tags = append(Where(tags, func(earlier Tag) bool { return earlier.key != t.key }), t)
	}
	return tags, nil
}

func createTags(r *Request) (Body, error) {
	rows, err := r.taggedRows()
	if err != nil {
		return nil, err
	}
	tags, err := r.NewTags()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		for i, t := range tags {
			if key := (Tag{key: t.key}); row.hasTag(key) || slices.ContainsFunc(tags[:i], key.selects) {
				return nil, Uncaught("tag %s already on %s with id %s", t.key, row.Kind.TagType, row.ID)
			}
		}
	}
	for _, row := range rows {
		for _, t := range tags {
			if r.namesTagType(row.Kind.OtherTagType) {
				t.resourceType = row.Kind.OtherTagType
			}
			row.Tags = append(row.Tags, t)
		}
	}
	return Success()
}

func deleteTags(r *Request) (Body, error) {
	rows, err := r.taggedRows()
	if err != nil {
		return nil, err
	}
	doomed, deleted := r.tagList(), 0
	for _, row := range rows {
		kept := Where(row.Tags, func(t Tag) bool {
			return len(doomed) > 0 && !slices.ContainsFunc(doomed, func(d Tag) bool { return d.selects(t) })
		})
		for _, t := range row.Tags {
			if t.leftBy != nil && !slices.Contains(kept, t) && !r.Caller.Controls(t.leftBy) {
				return nil, Denied("Account %s does not have permission to operate with the tag %s", r.Caller.Name, t.key)
			}
		}
		deleted += len(row.Tags) - len(kept)
		row.Tags = kept
	}
	if deleted == 0 {
		return nil, APIError(CodeInternal, "Failed to delete tags")
	}
	return Success()
}

func listTags(r *Request) (Body, error) {
	inScope, err := r.Scope(ByOwner)
	if err != nil {
		return nil, err
	}
	var rows []*Record
	if found, ok := r.objects[r.Text("resourceid")]; ok {
		rows = append(rows, found.Row())
	} else if !r.Has("resourceid") {
		for _, o := range r.objects {
			if len(o.Row().Tags) > 0 {
				rows = append(rows, o.Row())
			}
		}
		slices.SortFunc(rows, func(a, b *Record) int { return a.Number - b.Number })
	}
	is := func(name, value string) bool { return !r.Has(name) || strings.EqualFold(r.Text(name), value) }
	var tags []TagReply
	for _, row := range rows {
		visible := Where(row.Tags, func(t Tag) bool { return inScope(&Record{Owner: cmp.Or(t.leftBy, row.Owner)}) })
		tags = append(tags, Where(Each(visible, row.tagReply), func(t TagReply) bool {
			return is("key", t.Key) && is("value", t.Value) && is("resourcetype", t.ResourceType)
		})...)
	}
	return Page(r, "tag", tags, itself)
}

// UniqueRowTags is what remains of an object's tags when a listing keeps one row of its database view.
func UniqueRowTags(tags []TagReply) []TagReply { return tags[:min(1, len(tags))] }
