package tools

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"patchbay/memory/search"
)

const (
	everydayBoost = 0.15
	// A tool's place in the ranking is multiplied by these, if its host is not one that the query names, or is not open.
	otherHostNamed = 10
	otherHostOpen  = 3
)

func (c *Catalogue) documents() []search.Document {
	var documents []search.Document
	for _, tool := range c.Tools() {
		keywords := tool.Group + " " + tool.Keywords
		if tool.host != nil {
			keywords = tool.host.Title + " " + keywords
		}
		document := search.Document{ID: tool.Name, Title: tool.Name, Keywords: keywords, Body: tool.Description}
		if tool.Everyday {
			document.Boost = everydayBoost
		}
		documents = append(documents, document)
	}
	return documents
}

// find returns the tools, usable or on request, that best match plain words. An exact name comes first.
func (c *Catalogue) find(query string, limit int, caller Caller) ([]*Tool, error) {
	query = strings.TrimSpace(query)
	if query == "" {
		return nil, errors.New("query is empty; say what you want to do, as in \"blur a plate\"")
	}
	names, err := c.index.Search(query, -1)
	if err != nil {
		return nil, err
	}
	likely, handicap := c.likelyHosts(query)
	policy, places := c.options.Policy(), map[*Tool]int{}
	var ranked, found []*Tool
	for i, name := range names {
		tool, err := c.Tool(name)
		if err != nil {
			continue
		}
		ranked, places[tool] = append(ranked, tool), i+1
		if name == query {
			places[tool] = 0
		} else if tool.Host() != "" && len(likely) > 0 && !slices.Contains(likely, tool.Host()) {
			places[tool] *= handicap
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Tool) int { return cmp.Compare(places[a], places[b]) })
	for _, tool := range ranked {
		if len(found) < limit && c.gate(tool, onRequest(tool, policy, caller), caller) == nil {
			found = append(found, tool)
		}
	}
	return found, nil
}

// likelyHosts returns the hosts that a query names or else those that are open, and how far back that puts the others.
func (c *Catalogue) likelyHosts(query string) (hosts []string, handicap int) {
	for _, host := range c.Hosts() {
		if strings.Contains(strings.ToLower(query), host.ID) {
			hosts = append(hosts, host.ID)
		}
	}
	if len(hosts) > 0 {
		return hosts, otherHostNamed
	}
	for _, instance := range c.options.Registry.Instances() {
		hosts = append(hosts, instance.Info().Host)
	}
	return hosts, otherHostOpen
}
