package autoscale

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

type condition struct {
	cloud.Record
	counter   *counter
	operator  string
	threshold int
}

var conditions = cloud.NewTable[*condition](kind("condition", "Condition", "Condition"))

func conditionPart() cloud.Part {
	const params = " relationaloperator! threshold:int! "
	return cloud.Part{
		Kinds: []*cloud.Kind{conditions.Kind},
		Commands: []cloud.Command{
			{Name: "createCondition", Class: "autoscale.CreateConditionCmd", Params: cloud.OwnerParams + params + "counterid:counter!", Begin: createCondition},
			{Name: "updateCondition", Since: "4.18.0", Class: "autoscale.UpdateConditionCmd", Subject: "id", Params: params + "id:condition!", Run: updateCondition},
			{Name: "deleteCondition", Class: "autoscale.DeleteConditionCmd", Subject: "id", Params: "id:condition!", Run: deleteCondition},
			{Name: "listConditions", Params: cloud.ScopeParams + "id:condition counterid:counter", Run: func(r *cloud.Request) (cloud.Body, error) {
				return cloud.Listing[*condition, conditionReply]{
					Key: "condition", Rows: cloud.NewestFirst(conditions.All(r)), Reply: (*condition).reply, Scope: cloud.ByOwner,
					Fields: cloud.Fields[*condition]{"counterid": func(c *condition) string { return c.counter.ID }},
				}.Answer(r)
			}},
		},
		Replies: cloud.Replies{"listConditions": reflect.TypeFor[conditionReply]()},
	}
}

type conditionReply struct {
	cloud.OwnerFields
	ID          string       `json:"id"`
	CounterID   string       `json:"counterid"`
	CounterName string       `json:"countername"`
	Counter     counterReply `json:"counter"`
	Operator    string       `json:"relationaloperator"`
	Threshold   int          `json:"threshold"`
}

func (c *condition) reply() conditionReply {
	return conditionReply{c.Owner.Fields(), c.ID, c.counter.ID, c.counter.Name, c.counter.reply(), c.operator, c.threshold}
}

func (c *condition) configure(r *cloud.Request) error {
	operator := cloud.OneOf(r.Text("relationaloperator"), "EQ", "GT", "LT", "GE", "LE")
	switch {
	case operator == "":
		return cloud.Invalid("The Operator %s does not exist", r.Text("relationaloperator"))
	case r.Integer("threshold") < 0:
		return cloud.Invalid("The threshold %s must be equal to or greater than 0.", r.Text("threshold"))
	}
	c.operator, c.threshold = operator, r.Integer("threshold")
	return nil
}

func createCondition(r *cloud.Request) (cloud.Work, error) {
	owner, err := r.Owner()
	c := &condition{Record: cloud.Record{Owner: owner}, counter: cloud.Arg[*counter](r, "counterid")}
	if err := cmp.Or(err, c.configure(r)); err != nil {
		return cloud.Work{}, err
	}
	return created(conditions.Insert(r, c), "condition", c.reply)
}

func updateCondition(r *cloud.Request) (cloud.Body, error) {
	c := cloud.Arg[*condition](r, "id")
	if active := groups.Where(r, func(g *group) bool { return g.state != disabled && slices.ContainsFunc(g.policies(), c.partOf) }); len(active) > 0 {
		return nil, cloud.APIError(cloud.CodeInUse, "Cannot update condition %d as it is being used in %d vm groups NOT in Disabled state.", c.Number, len(active))
	}
	if err := c.configure(r); err != nil {
		return nil, err
	}
	return cloud.Wrap("condition", c.reply())
}

func (c *condition) partOf(p *policy) bool { return slices.Contains(p.conditions, c) }

func deleteCondition(r *cloud.Request) (cloud.Body, error) {
	c := cloud.Arg[*condition](r, "id")
	if policies.Any(r, c.partOf) {
		return nil, cloud.APIError(cloud.CodeInUse, "Cannot delete Condition when it is in use by one or more AutoScale Policies.")
	}
	conditions.Remove(r, c)
	return cloud.Success()
}
