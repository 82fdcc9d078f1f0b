data "cloudstack_static_routes" "shop" {
  project = "shop"
}

output "cidrs" {
  value = data.cloudstack_static_routes.shop.static_routes[*].cidr
}
