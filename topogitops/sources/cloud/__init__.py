"""Sources that are an API: clouds, fabric managers and Kubernetes."""
