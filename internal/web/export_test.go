package web

import "strings"

// A RouteFacts is what the OpenAPI document must say of a route.
type RouteFacts struct {
	Open       bool
	Parameters []string
}

func Routes() map[string]RouteFacts {
	facts := map[string]RouteFacts{}
	for _, r := range new(Server).routes() {
		facts[r.pattern] = RouteFacts{Open: r.access >= probe, Parameters: strings.Fields(r.parameters)}
	}
	return facts
}

var OpenAPIDocument = openAPIDocument
