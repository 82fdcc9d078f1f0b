resource "cloudstack_service_offering_unconstrained" "custom" {
  name         = "custom"
  display_text = "Any size"
}
