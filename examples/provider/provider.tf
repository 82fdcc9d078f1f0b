terraform {
  required_providers {
    cloudstack = {
      source  = "cloudstack/cloudstack"
      version = "~> 1.0"
    }
  }
}

# The keys come from CLOUDSTACK_API_KEY and CLOUDSTACK_SECRET_KEY.
provider "cloudstack" {
  api_url = "https://cloud.example.com/client/api"
  zone    = "zone-1"

  default_tags {
    tags = { managed_by = "terraform" }
  }
}
