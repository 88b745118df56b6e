package edit

import (
	"slices"

	"patchbay/mcp/tools"
)

// Deeds lets the call path refuse an operation whose tool is switched off.
func (r batchRequest) Deeds() (deeds []tools.Deed) {
	var seen []string
	for _, step := range r.Steps {
		if !slices.Contains(seen, step.Op) {
			seen, deeds = append(seen, step.Op), append(deeds, tools.Op(step.Op))
		}
	}
	return deeds
}
