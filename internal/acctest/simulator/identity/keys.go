package identity

import (
	"crypto/rand"
	"reflect"

	"terraform-provider-cloudstack/internal/acctest/simulator/cloud"
)

// manyPairs is the release from which a user can have several pairs of keys.
const manyPairs = "4.23.0"

var keyPairKind = &cloud.Kind{Name: "apikeypair", Noun: "API key pair", KeepsRow: true}

// From 4.23 the server runs registerUserKeys as a job. Here it answers at once in every release.
func keyPart() cloud.Part {
	return cloud.Part{
		Kinds: []*cloud.Kind{keyPairKind},
		Commands: []cloud.Command{
			{Name: "getUserKeys", Since: "4.10.0", Params: "id:user!", Run: getUserKeys},
			{Name: "registerUserKeys", Params: "id:user! name@" + manyPairs, Run: registerUserKeys},
			{Name: "listUserKeys", Since: manyPairs, Params: cloud.PageParams + "userid:user", Run: listUserKeys},
			{Name: "deleteUserKeys", Since: manyPairs, Class: "user.DeleteUserKeysCmd", Params: "keypairid:apikeypair!", Run: deleteUserKeys},
		},
		Replies: cloud.Replies{"getUserKeys": reflect.TypeFor[userKeysReply](), "registerUserKeys": reflect.TypeFor[userKeysReply]()},
	}
}

type userKeysReply struct {
	APIKey    string `json:"apikey,omitempty"`
	SecretKey string `json:"secretkey,omitempty"`
}

type keyPairReply struct {
	cloud.IdentityReply
	userKeysReply
	UserID string `json:"userid"`
}

func describeKeyPair(pair *cloud.KeyPair) keyPairReply {
	return keyPairReply{pair.Identity(), userKeysReply(pair.Keys), pair.User.ID}
}

func getUserKeys(r *cloud.Request) (cloud.Body, error) {
	return cloud.Wrap("userkeys", userKeysReply(cloud.Arg[*cloud.User](r, "id").Keys))
}

func newKeys() cloud.Keys {
	return cloud.Keys{APIKey: rand.Text() + rand.Text(), SecretKey: rand.Text() + rand.Text()}
}

// keepPair records the user's newest keys beside the others.
func keepPair(c *cloud.Cloud, u *cloud.User, name string) *cloud.KeyPair {
	return cloud.Insert(c, &u.Pairs, keyPairKind, &cloud.KeyPair{Record: cloud.Record{Name: name, Owner: u.Owner}, Keys: u.Keys, User: u})
}

// registerUserKeys replaces the user's one pair, and from 4.23 adds one.
func registerUserKeys(r *cloud.Request) (cloud.Body, error) {
	u := cloud.Arg[*cloud.User](r, "id")
	if u.Keys = newKeys(); !r.Knows(manyPairs) {
		return getUserKeys(r)
	}
	return cloud.Wrap("userkeys", describeKeyPair(keepPair(r.Cloud, u, r.Text("name"))))
}

func listUserKeys(r *cloud.Request) (cloud.Body, error) {
	u := r.Caller.User
	if r.Has("userid") {
		u = cloud.Arg[*cloud.User](r, "userid")
	}
	if u.Removed {
		return nil, cloud.Invalid("Unable to find user %s", u.ID)
	}
	if err := r.CheckAccess(); err != nil {
		return nil, err
	}
	return cloud.Page(r, "userapikey", u.Pairs, describeKeyPair)
}

func deleteUserKeys(r *cloud.Request) (cloud.Body, error) {
	pair := cloud.Arg[*cloud.KeyPair](r, "keypairid")
	u := pair.User
	cloud.Remove(r.Cloud, &u.Pairs, pair)
	if u.Keys = (cloud.Keys{}); len(u.Pairs) > 0 {
		u.Keys = u.Pairs[len(u.Pairs)-1].Keys
	}
	return cloud.Success()
}
