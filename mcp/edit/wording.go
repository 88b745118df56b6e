package edit

import (
	"slices"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

var graphVerbs = map[string]string{
	"connect": "rewired %s", "disconnect": "rewired %s", "move": "moved %s", "rename": "renamed %s",
	"text": "rewrote %s", "animate": "animated %s", "link": "linked %s",
}

// wording tells the history what the steps do. Where they do several things to what they change, that is "changed".
func wording(host *tools.Host, steps []graph.Step) (words tools.Wording) {
	var verbs []string
	for _, step := range steps {
		deed := graphVerbs[step.Op]
		if host.StepWords != nil {
			deed = host.StepWords(step)
		}
		verb, isVerb := strings.CutSuffix(deed, " %s")
		switch {
		case step.Op == "create" || step.Op == "delete":
		case isVerb || deed == "":
			if !slices.Contains(verbs, verb) {
				verbs = append(verbs, verb)
			}
		case !slices.Contains(words.Deeds, deed) && len(words.Deeds) < 3:
			words.Deeds = append(words.Deeds, deed)
		}
	}
	if len(verbs) == 1 {
		words.Verb = verbs[0]
	}
	return words
}
