data "cloudstack_loadbalancer_rule" "https" {
  name = "https"
}

output "member_ids" {
  value = data.cloudstack_loadbalancer_rule.https.member_ids
}
