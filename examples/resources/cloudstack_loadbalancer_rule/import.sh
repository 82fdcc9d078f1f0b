# By ID, in any project.
terraform import cloudstack_loadbalancer_rule.http e44637fb-31a7-4813-9ab8-06e7edf64d3d
