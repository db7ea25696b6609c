"""The requests and replies of the API, as its OpenAPI description shows them."""
