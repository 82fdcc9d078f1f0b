package simulator

import (
	"crypto/tls"
	"slices"
)

// certificate is an SSL certificate for load balancers.
type certificate struct {
	record
	pem string
}

func certificateCommands() []command {
	return []command{
		{name: "uploadSslCert", params: ownerParams + "name! certificate!#16384 privatekey!#16384", run: uploadCertificate},
		{name: "deleteSslCert", params: "id:certificate!", run: deleteCertificate},
		{name: "listSslCerts", params: "certid:certificate lbruleid:balancer accountid:account projectid:project", run: listCertificates},
		{name: "assignCertToLoadBalancer", class: "loadbalancer.AssignCertToLoadBalancerCmd", queue: "lbruleid", params: "lbruleid:balancer! certid:certificate!", run: assignCertificate},
		{name: "removeCertFromLoadBalancer", class: "loadbalancer.RemoveCertFromLoadBalancerCmd", queue: "lbruleid", params: "lbruleid:balancer!", run: removeCertificate},
	}
}

type certificateReply struct {
	identityReply
	ownerFields
	Certificate string   `json:"certificate"`
	Balancers   []string `json:"loadbalancerrulelist,omitempty"`
}

func (c *cloud) balancersWith(cert *certificate) []string {
	return each(where(c.rules, func(rule *rule) bool { return rule.certificate == cert }), idOf)
}

func (c *cloud) certificateReply(cert *certificate) certificateReply {
	return certificateReply{cert.identity(), cert.owner.fields(), cert.pem, c.balancersWith(cert)}
}

func uploadCertificate(r *request) (body, error) {
	owner, err := r.owner()
	if err != nil {
		return nil, err
	}
	if _, err := tls.X509KeyPair([]byte(r.text("certificate")), []byte(r.text("privatekey"))); err != nil {
		return nil, apiError(codeInternal, "Parsing certificate/key failed: %v", err)
	}
	cert := insert(r.cloud, &r.certificates, "certificate", &certificate{record{name: r.text("name"), owner: owner}, r.text("certificate")})
	return wrap("sslcert", r.certificateReply(cert))
}

func deleteCertificate(r *request) (body, error) {
	cert := arg[*certificate](r, "id")
	if users := r.balancersWith(cert); len(users) > 0 {
		return nil, uncaught("Certificate in use by a loadbalancer(s) %v", users)
	}
	remove(r.cloud, &r.certificates, cert)
	return success()
}

func listCertificates(r *request) (body, error) {
	if !r.hasAny("certid", "lbruleid", "accountid", "projectid") {
		return nil, invalid("Invalid parameters either certificate ID or Loadbalancer ID or Account ID or Project ID is required")
	}
	if err := r.checkAccess(); err != nil {
		return nil, err
	}
	return page(r, "sslcert", where(r.certificates, func(cert *certificate) bool {
		return cert.id == r.text("certid") || slices.Contains(r.balancersWith(cert), r.text("lbruleid")) ||
			cert.owner.id == r.text("accountid") || r.has("projectid") && idOf(cert.owner.project) == r.text("projectid")
	}), r.certificateReply)
}

func assignCertificate(r *request) (body, error) {
	balancer, cert := arg[*rule](r, "lbruleid"), arg[*certificate](r, "certid")
	switch {
	case cert.owner != balancer.owner:
		return nil, invalid("Access denied for account %d", cert.owner.number)
	case balancer.certificate != nil:
		return nil, invalid("Another certificate is already bound to the LB")
	case balancer.protocol != "ssl":
		return nil, invalid("Bad LB protocol: Expected ssl got %s", balancer.protocol)
	}
	balancer.certificate = cert
	return success()
}

func removeCertificate(r *request) (body, error) {
	balancer := arg[*rule](r, "lbruleid")
	if balancer.certificate == nil {
		return nil, invalid("No certificate is bound to lb with id: %d", balancer.number)
	}
	balancer.certificate = nil
	return success()
}
