list "cloudstack_user_data" "shop" {
  provider = cloudstack

  config {
    project = "shop"
  }
}
