data "cloudstack_webhook" "audit" {
  name = "audit"
}
